package burnish.runner.search.comparison;

import burnish.runner.messages.FoundCall.Effect;
import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Fact;
import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.scenarios.ScenarioScript;
import burnish.runner.search.writing.Imports;
import java.math.BigDecimal;
import java.util.List;

/** Puts what a version does on a witness as data, for a client that words it or checks it. */
final class Effects {
  // What shows the message of an exception that a library or a mock has made.
  private static final String GETTER = "thrown.getMessage()";

  private final ScenarioScript script;
  private final Imports imports;

  Effects(ScenarioScript script, Imports imports) {
    this.script = script;
    this.imports = imports;
  }

  /** {@code facts} are those in which it differs. Null where only a sentence can say it. */
  Effect of(Execution execution, List<Fact> facts) {
    Fact fact = facts.isEmpty() ? null : facts.get(0);
    if (!execution.isComplete()) {
      return null;
    } else if (execution.ending != Ending.RETURNED) {
      boolean isOfMessage = fact == null || fact.kind == Kind.MESSAGE || GETTER.equals(fact.actual);
      return isOfMessage ? thrown(execution) : ofState(fact);
    } else if (fact == null) {
      return effect("returns", script.call, "", "");
    } else if (fact.kind != Kind.REMARK && fact.actual.contains(Fact.RESULT)) {
      return ofValue("returns", fact.actual.replace(Fact.RESULT, script.call), fact);
    }
    return ofState(fact);
  }

  /** Whether code can get at what it is about, from the result or a variable of the scenario. */
  static boolean isInJava(Fact fact) {
    return fact.actual.contains("‹") || !fact.prelude.isEmpty();
  }

  private Effect thrown(Execution execution) {
    Fact message = execution.facts.getOrDefault(Fact.MESSAGE, execution.facts.get(GETTER));
    String text = execution.thrown.getMessage();
    boolean says = message != null && text != null && !execution.unstable.contains(message.key());
    String type = execution.thrown.getClass().getSimpleName();
    return effect("throws", type, says ? message.expected : "", says ? text : "");
  }

  private Effect ofState(Fact fact) {
    if (fact.kind == Kind.CALLS) {
      return effect("calls", fact.actual, fact.expected, fact.expected);
    } else if (fact.kind == Kind.REMARK || fact.actual.contains(Fact.RESULT) || !isInJava(fact)) {
      return null;
    }
    Effect effect = ofValue("holds", fact.actual, fact);
    fact.prelude.forEach(statement -> effect.steps.add(source(statement) + ";"));
    return effect;
  }

  private Effect ofValue(String kind, String subject, Fact fact) {
    if (fact.kind == Kind.NOT_NULL || fact.kind == Kind.TYPE) {
      String text = fact.kind == Kind.TYPE ? "a " + source(fact.expected) : "an object";
      return effect(kind, subject, "", text);
    }
    String text = source(fact.expected);
    if (fact.kind == Kind.EQUAL && fact.value instanceof Number) {
      Object number = fact.value;
      text = number instanceof BigDecimal ? ((BigDecimal) number).toPlainString() : "" + number;
    }
    return effect(kind, subject, fact.expected, text);
  }

  private Effect effect(String kind, String subject, String value, String text) {
    Effect effect = new Effect();
    effect.kind = kind;
    effect.subject = source(subject);
    effect.value = source(value);
    effect.text = text;
    return effect;
  }

  private String source(String text) {
    return imports.shorten(script.resolve(text));
  }
}
