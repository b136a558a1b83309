package burnish.runner.search.comparison;

import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.scenarios.Scenario;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Explains a difference that rests on static state. The versions run the same scenarios, so their
 * state drifts apart if a changed member treats it differently, and a later call shows that. This
 * finds the earlier calls that it takes in freshly loaded classes.
 */
final class StaticHistory {
  // Each try loads the classes several times over.
  private static final int TRIES_PER_MEMBER = 4;
  private static final int MOST_WASTED_CLASSES = 300;
  private static final int SHRINKING_TRIES = 40;
  private static final int LONGEST = 40;

  private final SearchContext context;
  private final Versions versions;
  private final Map<Member, Integer> tries = new HashMap<>();

  /** The latest scenario for each path through the changed code, and the members that it used. */
  private final Map<Object, Scenario> recent = new LinkedHashMap<>();

  private final Map<Scenario, Set<String>> used = new HashMap<>();

  /** The classes that were loaded for tries that came to nothing. */
  private int wasted;

  StaticHistory(SearchContext context, Versions versions) {
    this.context = context;
    this.versions = versions;
  }

  void add(Witness run, Set<String> members) {
    Object path = Arrays.asList(run.first.covered, run.other.covered);
    if (recent.size() < LONGEST || recent.containsKey(path)) {
      used.remove(recent.put(path, run.scenario));
      used.put(run.scenario, members);
    }
  }

  Set<String> usedBy(Scenario earlier) {
    return used.getOrDefault(earlier, Collections.emptySet());
  }

  /** Null if no history makes the versions differ on it for certain. */
  Witness explain(Scenario scenario) {
    if (wasted > MOST_WASTED_CLASSES
        || tries.merge(scenario.act.member, 1, Integer::sum) > TRIES_PER_MEMBER) {
      return null;
    }
    int defined = context.project.classesDefined.get();
    versions.reload();
    List<Scenario> history = new ArrayList<>(recent.values());
    Witness alone = versions.confirm(scenario, Collections.emptyList(), 1);
    Witness whole = alone == null ? versions.confirm(scenario, history, 1) : null;
    if (alone == null && whole == null) {
      wasted += context.project.classesDefined.get() - defined;
    }
    return whole == null ? alone : shortened(whole);
  }

  private Witness shortened(Witness whole) {
    List<Scenario> history = new ArrayList<>(whole.history);
    for (int length = (history.size() + 1) / 2; length > 0; length /= 2) {
      for (int end = history.size(); end >= length; end -= length) {
        List<Scenario> shorter = new ArrayList<>(history);
        shorter.subList(end - length, end).clear();
        history = differs(whole.scenario, shorter, whole) ? shorter : history;
      }
    }
    List<Scenario> kept = history;
    Scenario last = shrink(whole.scenario, each -> differs(each, kept, whole));
    if (kept.size() == 1) {
      Set<String> members = usedBy(kept.get(0));
      kept.set(
          0, shrink(kept.get(0), each -> differs(last, Collections.singletonList(each), whole)));
      used.put(kept.get(0), members);
    }
    Witness shorter = versions.confirm(last, kept, 1);
    return shorter == null ? whole : shorter;
  }

  private Scenario shrink(Scenario scenario, Predicate<Scenario> holds) {
    int[] left = {SHRINKING_TRIES};
    return context.shrinker().shrink(scenario, each -> left[0]-- > 0 && holds.test(each));
  }

  private boolean differs(Scenario scenario, List<Scenario> history, Witness like) {
    return versions.replay(scenario, history, 1).difference == like.difference;
  }
}
