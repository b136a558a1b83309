package burnish.runner.search.comparison;

import burnish.runner.messages.Compare.Focus;
import burnish.runner.search.changes.Change;
import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Fact;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.project.ReplacedResources;
import burnish.runner.search.project.VersionLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** The new version with one edit at a time taken back. Running those finds a difference's cause. */
final class Reverts {
  private final SearchContext context;
  private final List<VersionLoader> loaders = new ArrayList<>();
  private final Set<Integer> wide = new HashSet<>();
  private final IdentityHashMap<byte[], byte[]> guarded = new IdentityHashMap<>();

  /** The new version with the old files in focus. Null if no other file has changed. */
  private final VersionLoader withoutFocus;

  /** Those that alter a call which the whole change does not, as half of a moved statement does. */
  private final BitSet entangled = new BitSet();

  /** {@code focus} may be null. */
  Reverts(SearchContext context, Map<String, byte[]> changedFiles, Focus focus) {
    this.context = context;
    Map<String, byte[]> others = new HashMap<>(changedFiles);
    if (focus == null) {
      others.clear();
    } else {
      others.keySet().removeAll(focus.files);
      wide.addAll(focus.wide);
      for (Map<String, byte[]> revert : focus.reverts) {
        Map<String, byte[]> files = new HashMap<>(changedFiles);
        files.putAll(revert);
        loaders.add(load(files));
      }
    }
    withoutFocus = others.isEmpty() ? null : load(others);
  }

  int size() {
    return loaders.size();
  }

  boolean isEntangled(int revert) {
    return entangled.get(revert);
  }

  /** Whether taking that edit back gives any of the old behaviour back. */
  boolean restores(int revert, Witness witness) {
    Set<String> open = topics(witness.first, witness.other);
    return !restored(witness.first, run(loaders.get(revert), witness), open).isEmpty();
  }

  /** Learns from a call on which old and new agree. */
  void noteAgreement(Witness run) {
    for (int i = entangled.nextClearBit(0); i < size(); i = entangled.nextClearBit(i + 1)) {
      entangled.set(i, !topics(run.first, run(loaders.get(i), run)).isEmpty());
    }
  }

  /**
   * Asks the reverts in the given order. Null if those that are {@code settled} explain all of the
   * difference, or if it is due to files out of focus.
   */
  Cause causeOf(Witness witness, List<Integer> order, IntPredicate settled) {
    Set<String> open = topics(witness.first, witness.other);
    // A wide revert would explain away all that the narrow ones within it have to show.
    for (boolean areWide : Arrays.asList(false, true)) {
      List<Integer> involved = new ArrayList<>();
      Map<Integer, Execution> runs = new HashMap<>();
      for (int revert : order) {
        if (wide.contains(revert) == areWide) {
          runs.put(revert, run(loaders.get(revert), witness));
          Set<String> restored = restored(witness.first, runs.get(revert), open);
          if (!restored.isEmpty() && !settled.test(revert)) {
            return new Cause(revert, true, restored);
          } else if (open.removeAll(restored) && open.isEmpty()) {
            return null;
          }
          involved.add(0, revert);
        }
      }
      // Several edits act together here. One that has no witness yet gains most from this one.
      involved.removeIf(each -> entangled.get(each) || !alters(witness, runs.get(each), open));
      if (!involved.isEmpty()) {
        involved.removeIf(settled::test);
        return involved.isEmpty() ? null : new Cause(involved.get(0), false, open);
      }
    }
    boolean inFocus =
        withoutFocus == null || !topics(run(withoutFocus, witness), witness.other).isEmpty();
    return inFocus ? Cause.UNKNOWN : null;
  }

  private static Set<String> restored(Execution old, Execution undone, Set<String> open) {
    Set<String> differing = topics(old, undone);
    Set<String> restored = new HashSet<>(open);
    restored.removeIf(key -> differing.contains(key) || differing.contains(Fact.ENDING));
    restored.removeIf(key -> old.facts.containsKey(key) != undone.facts.containsKey(key));
    return restored;
  }

  private static boolean alters(Witness witness, Execution undone, Set<String> open) {
    // A revert that crashes is no version that anyone meant.
    return undone.isOrderly()
        && (undone.ending != witness.other.ending
            || !Collections.disjoint(topics(undone, witness.other), open));
  }

  /** The keys of the facts in which two runs differ. Where the endings do, nothing else counts. */
  private static Set<String> topics(Execution one, Execution other) {
    Set<String> keys = new HashSet<>();
    if (one.isOrderly() && other.isOrderly()) {
      Difference.facts(one, other).forEach(fact -> keys.add(fact.key()));
    } else if (one.ending != other.ending) {
      keys.add(Fact.ENDING);
    }
    if (keys.contains(Fact.ENDING)) {
      keys.retainAll(Collections.singleton(Fact.ENDING));
    }
    return keys;
  }

  private Execution run(VersionLoader version, Witness like) {
    VersionLoader loader = like.history == null ? version : version.afresh();
    if (like.history != null) {
      like.history.forEach(earlier -> context.executor.run(loader, earlier));
    }
    return context.executor.run(loader, like.scenario, Versions.stepsAfter(like.first));
  }

  private VersionLoader load(Map<String, byte[]> files) {
    Map<String, byte[]> classes = new HashMap<>();
    Map<String, byte[]> resources = new HashMap<>();
    Change.sort(files, classes, resources);
    classes.replaceAll(
        (name, bytes) ->
            bytes == null ? null : guarded.computeIfAbsent(bytes, context.project::guard));
    return new VersionLoader(context.project, classes, new ReplacedResources(resources));
  }
}
