package burnish.runner.search.comparison;

import burnish.runner.search.execution.Execution;
import burnish.runner.search.scenarios.Scenario;
import java.lang.reflect.Modifier;
import java.util.List;

/** A scenario, and what came of it in the present version and in another. */
final class Witness {
  final Scenario scenario;

  /** What ran since the classes were loaded. Null if it does not matter what did. */
  final List<Scenario> history;

  final Execution first;
  final Execution other;
  final Difference difference;

  Witness(Scenario scenario, List<Scenario> history, Execution first, Execution other) {
    this.scenario = scenario;
    this.history = history;
    this.first = first;
    this.other = other;
    difference = Difference.between(first, other);
  }

  /** In the client's words. */
  String kind() {
    if (difference == Difference.ENDS_CRASH) {
      return "null-pointer-gone";
    } else if (history != null && !history.isEmpty()) {
      return "static-state";
    } else if (difference == Difference.FAILURE) {
      return "failure";
    } else if (scenario.act.isConstant() && Modifier.isFinal(scenario.act.member.getModifiers())) {
      return "constant";
    }
    return Difference.facts(first, other).get(0).aspect.toString();
  }
}
