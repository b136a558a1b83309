package burnish.runner.search.comparison;

import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The distinct differences so far: the best witness for each edit and, where no edit explains it,
 * one for each kind and set of changed members.
 */
final class Findings {
  // What makes a witness better than another: it shows one edit alone, it compiles with the
  // project's libraries, no version crashes on it, no collaborator fails, anyone can call it, and
  // it needs no mock.
  private static final int EXACT = 64;
  private static final int COMPILES = 32;
  private static final int MEANT = 16;
  private static final int ORDINARY = 8;
  private static final int PUBLIC_CALL = 4;
  private static final int PUBLIC_SET_UP = 2;
  private static final int UNMOCKED = 1;

  static final class Finding {
    final Witness witness;
    final Set<String> members;
    final Cause cause;
    final int rank;

    private Finding(Witness witness, Set<String> members, Cause cause, int rank) {
      this.witness = witness;
      this.members = members;
      this.cause = cause;
      this.rank = rank;
    }
  }

  private final Reverts reverts;
  private final boolean hasMockito;
  private final List<Finding> found = new ArrayList<>();

  Findings(Reverts reverts, boolean hasMockito) {
    this.reverts = reverts;
    this.hasMockito = hasMockito;
  }

  int size() {
    return found.size();
  }

  /** Whether each edit has a witness that shows it alone. */
  boolean explainsAllEdits() {
    return found.stream().filter(each -> each.cause.isExact && compiles(each.witness)).count()
        == reverts.size();
  }

  /** Null unless the witness shows something new, or shows it better. */
  Finding consider(Witness witness, Set<String> members) {
    List<Integer> order = new ArrayList<>();
    for (int revert = 0; revert < reverts.size(); revert++) {
      order.add(revert);
    }
    // Of two edits that only act together, the one that was blamed first stays so.
    order.sort(Comparator.comparingInt(revert -> -rankOf(revert)));
    int best = rank(witness, true);
    Cause cause = reverts.causeOf(witness, order, revert -> rankOf(revert) >= best);
    if (cause == null) {
      return null;
    }
    Finding finding = new Finding(witness, members, cause, rank(witness, cause.isExact));
    boolean isNew = cause.revert == null ? !isKnown(finding) : finding.rank > rankOf(cause.revert);
    return isNew ? finding : null;
  }

  void add(Finding finding) {
    Integer revert = finding.cause.revert;
    found.removeIf(
        other ->
            Objects.equals(revert, other.cause.revert)
                && (revert != null || isLike(other, finding)));
    found.add(finding);
  }

  /** Those that tell most come first. */
  List<Finding> all() {
    List<Finding> sure = new ArrayList<>(found);
    sure.removeIf(this::isDoubtful);
    List<Finding> all = new ArrayList<>(found);
    all.removeIf(
        each ->
            isDoubtful(each)
                && sure.stream().anyMatch(other -> each.members.containsAll(other.members)));
    all.sort((one, other) -> other.witness.difference.compareTo(one.witness.difference));
    return all;
  }

  private boolean isDoubtful(Finding finding) {
    Cause cause = finding.cause;
    return cause.revert != null && !cause.isExact && reverts.isEntangled(cause.revert);
  }

  /** A call that also uses other members most likely differs for the reason that is known. */
  private boolean isKnown(Finding finding) {
    return found.stream()
        .filter(known -> compiles(known.witness) || !compiles(finding.witness))
        .anyMatch(known -> isLike(known, finding));
  }

  private static boolean isLike(Finding known, Finding finding) {
    return known.witness.kind().equals(finding.witness.kind())
        && finding.members.containsAll(known.members)
        && finding.members.isEmpty() == known.members.isEmpty();
  }

  private int rankOf(Integer revert) {
    return found.stream()
        .filter(each -> revert.equals(each.cause.revert))
        .mapToInt(each -> each.rank)
        .max()
        .orElse(0);
  }

  private boolean compiles(Witness witness) {
    Scenario scenario = witness.scenario;
    return (hasMockito || !needsMockito(scenario))
        && scenario.confinedTo().stream().map(Class::getPackage).distinct().count() <= 1;
  }

  private static boolean needsMockito(Scenario scenario) {
    return scenario.nodes().stream()
        .anyMatch(node -> node instanceof Mock && !((Mock) node).asLambda);
  }

  private int rank(Witness witness, boolean isExact) {
    Scenario scenario = witness.scenario;
    return 1
        + (isExact ? EXACT : 0)
        + (compiles(witness) ? COMPILES : 0)
        + (witness.difference == Difference.BEHAVIOUR ? MEANT : 0)
        + (scenario.withoutFailingStubs() == scenario ? ORDINARY : 0)
        + (scenario.act.confinedTo() == null ? PUBLIC_CALL : 0)
        + (scenario.confinedTo().isEmpty() ? PUBLIC_SET_UP : 0)
        + (needsMockito(scenario) ? 0 : UNMOCKED);
  }
}
