package burnish.runner.search.comparison;

import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Fact;
import burnish.runner.search.execution.Fact.Kind;
import java.util.ArrayList;
import java.util.List;

/** How two versions differ on a scenario. The later in this list, the more it tells. */
enum Difference {
  NONE,
  /** The first fails on a null by accident, and the second does not. */
  ENDS_CRASH,
  /** One throws by accident, or does not finish. */
  FAILURE,
  /** Both end as they mean to, but not alike. */
  BEHAVIOUR;

  static Difference between(Execution first, Execution second) {
    boolean unknown = second.ending == Ending.REFUSED || first.thrown instanceof StackOverflowError;
    if (unknown || !first.isComplete()) {
      return NONE;
    } else if (second.ending == Ending.CRASHED
        && first.thrown instanceof NullPointerException
        && second.thrown instanceof NullPointerException
        && first.thrown.getMessage() == null) {
      // A bare check for null says no more than the JVM does.
      return NONE;
    } else if (first.isOrderly()) {
      return !second.isOrderly() ? FAILURE : facts(first, second).isEmpty() ? NONE : BEHAVIOUR;
    } else if (!second.isOrderly()
        || (second.thrown != null && second.thrown.getClass() == first.thrown.getClass())) {
      // Nobody relies on which accident it is.
      return NONE;
    }
    return first.thrown instanceof NullPointerException ? ENDS_CRASH : FAILURE;
  }

  /** The stable facts of the first that do not hold of the second. */
  static List<Fact> facts(Execution first, Execution second) {
    List<Fact> facts = new ArrayList<>();
    for (Fact fact : first.factsBeside(second)) {
      Fact other = second.counterpart(fact);
      boolean known = other != null && !second.unstable.contains(fact.key());
      if (known && !fact.incidental && !fact.agreesWith(other) && !fact.agreesButForJvm(other)) {
        facts.add(fact);
      }
    }
    facts.sort((one, other) -> Boolean.compare(one.kind == Kind.REMARK, other.kind == Kind.REMARK));
    return facts;
  }
}
