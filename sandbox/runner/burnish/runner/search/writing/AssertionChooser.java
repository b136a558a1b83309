package burnish.runner.search.writing;

import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Fact;
import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.project.SearchRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Chooses what a test asserts: what the call is about, and whatever else a kill needs. */
public final class AssertionChooser {
  private static final int MOST_FOR_CONTEXT = 2;

  private final SearchRequest request;
  private final Execution execution;
  private final List<Fact> chosen = new ArrayList<>();
  private boolean endingMatters;

  public AssertionChooser(SearchRequest request, Execution execution) {
    this.request = request;
    this.execution = execution;
    Fact result =
        execution.facts.get(execution.ending == Ending.REJECTED ? Fact.ENDING : Fact.RESULT);
    if (result != null && result.kind != Kind.NOT_NULL && isUsable(result)) {
      chosen.add(result);
    }
  }

  /** Makes sure that one of these facts is asserted. */
  public void includeOneOf(List<Fact> facts) {
    boolean byEnding = facts.stream().anyMatch(fact -> fact.kind == Kind.RETURNS);
    endingMatters |= byEnding;
    boolean implied = byEnding || facts.stream().anyMatch(this::has);
    if (!implied && !facts.isEmpty()) {
      chosen.add(Collections.min(facts, Comparator.comparingInt(AssertionChooser::weight)));
    }
  }

  /** Empty if nothing can be asserted. {@code setUp} gives the execution without the last call. */
  public List<Fact> complete(Supplier<Execution> setUp) {
    if (chosen.stream().allMatch(fact -> fact.kind == Kind.NOT_NULL || fact.kind == Kind.SAME)) {
      Execution before = setUp.get();
      List<Fact> changed =
          execution.facts.values().stream()
              .filter(fact -> isUsable(fact) && isNews(fact, before) && !has(fact))
              .sorted(Comparator.comparingInt(AssertionChooser::weight))
              .collect(Collectors.toList());
      for (Fact fact : changed) {
        boolean repeats =
            fact.kind == Kind.CALLS
                && chosen.stream()
                    .anyMatch(each -> each.kind == Kind.CALLS || each.kind == Kind.SAME);
        if (chosen.size() < MOST_FOR_CONTEXT && !repeats && fact.kind != Kind.NOT_NULL) {
          chosen.add(fact);
        }
      }
    }
    if (chosen.isEmpty() && endingMatters && request.canAssertNoThrow) {
      chosen.add(execution.facts.get(Fact.ENDING));
    }
    return chosen;
  }

  private boolean has(Fact fact) {
    return chosen.stream().anyMatch(each -> each.key().equals(fact.key()));
  }

  private boolean isUsable(Fact fact) {
    return fact.mayBeAsserted()
        && fact.kind != Kind.RETURNS
        && !execution.unstable.contains(fact.key());
  }

  private static boolean isNews(Fact fact, Execution before) {
    Fact earlier = before.counterpart(fact);
    return earlier == null || fact.actual.contains(Fact.RESULT) || !fact.agreesWith(earlier);
  }

  /** Lower for what a person would sooner assert. */
  private static int weight(Fact fact) {
    int weight = fact.actual.contains(Fact.RESULT) ? 0 : 20;
    weight += 5 * (int) fact.actual.chars().filter(letter -> letter == '.').count();
    if (fact.kind == Kind.NOT_NULL || fact.actual.endsWith(".toString()")) {
      weight += 60;
    } else if (fact.kind == Kind.CALLS) {
      weight = 30 + (fact.actual.contains("Matchers.any") == "0".equals(fact.expected) ? 0 : 10);
    }
    return weight + fact.expected.length() / 40;
  }
}
