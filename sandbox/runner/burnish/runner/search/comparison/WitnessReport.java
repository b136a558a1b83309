package burnish.runner.search.comparison;

import burnish.runner.messages.FoundCall;
import burnish.runner.messages.FoundTest;
import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Fact;
import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.execution.ScenarioExecutor.Mode;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.ScenarioScript;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.writing.AssertionChooser;
import burnish.runner.search.writing.GeneratedTest;
import burnish.runner.search.writing.Imports;
import burnish.runner.search.writing.TestNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says what each version does on a witness, in terms of just what they differ in. */
final class WitnessReport {
  private static final int LONGEST_VALUE = 400;

  private final SearchContext context;
  private final HiddenGetters hidden;
  private final Scenario scenario;
  private final Versions.Source loaders;
  private final List<Scenario> history;
  private final List<Execution> executions = new ArrayList<>();

  /** For each pair of versions that differ, one thing in which they do. */
  private final Map<String, Fact> topics = new LinkedHashMap<>();

  WitnessReport(SearchContext context, Versions versions, Witness witness) {
    this(context, versions, witness, Cause.UNKNOWN);
  }

  WitnessReport(SearchContext context, Versions versions, Witness witness, Cause cause) {
    this.context = context;
    hidden = new HiddenGetters(context.project);
    scenario = witness.scenario;
    history = witness.history == null ? Collections.emptyList() : witness.history;
    loaders = versions.after(history);
    Versions.Source controls = versions.controlsFor(witness.history);
    for (int i = 0; i < versions.size(); i++) {
      int version = i;
      long steps = i == 0 ? context.executor.allowance : Versions.patientSteps(executions.get(0));
      Execution execution = context.executor.run(loaders.get(i), scenario, steps);
      if (execution.isOrderly()) {
        context.executor.checkStable(execution, () -> controls.get(version), scenario, Mode.PLAIN);
      }
      executions.forEach(earlier -> addTopic(Difference.facts(earlier, execution), cause));
      executions.add(execution);
    }
  }

  <C extends FoundCall> C writeTo(C found) {
    List<Fact> shown = new ArrayList<>();
    executions.forEach(execution -> shown.addAll(facts(execution)));
    executions.forEach(execution -> shown.addAll(deeds(execution)));
    // Whether a list is shared or can be modified depends on what kind it is.
    boolean readOnly = shown.stream().noneMatch(fact -> fact.isClause);
    for (int i = 0; i < executions.size() && readOnly; i++) {
      Execution execution = executions.get(i);
      readOnly =
          !execution.isOrderly()
              || context.executor.holdsReadOnly(
                  loaders.get(i), scenario, execution, facts(execution));
    }
    ScenarioScript script =
        GeneratedTest.scriptOf(context.request, scenario, executions.get(0), shown, readOnly);
    found.subject = subject();
    Imports imports = new Imports(packageOf(found.subject));
    for (Execution execution : executions) {
      FoundCall.Behaviour behaviour = new FoundCall.Behaviour();
      behaviour.summary = imports.shorten(summary(execution, script));
      behaviour.effect = new Effects(script, imports).of(execution, deeds(execution));
      behaviour.test = test(execution, readOnly);
      found.behaviours.add(behaviour);
    }
    history.forEach(earlier -> found.setup.add(statementOf(earlier)));
    script.statements.forEach(statement -> found.setup.add(statement + ";"));
    found.setup.replaceAll(imports::shorten);
    found.call = imports.shorten(script.call);
    found.imports.addAll(imports.needed);
    return found;
  }

  private String subject() {
    String called = scenario.act.member.getDeclaringClass().getName();
    List<String> owners = new ArrayList<>();
    scenario.confinedTo().forEach(type -> owners.add(type.getName()));
    topics.values().forEach(topic -> owners.add(hidden.neededBy(topic)));
    owners.removeIf(owner -> owner == null);
    if (!owners.isEmpty() && !packageOf(owners.get(0)).equals(packageOf(called))) {
      return owners.get(0);
    }
    return context.project.has(called) ? called : context.request.classes.get(0);
  }

  private static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /** A block, if it has variables of its own. */
  private String statementOf(Scenario earlier) {
    ScenarioScript script =
        new ScenarioScript(
            earlier,
            context.request.collections,
            false,
            Collections.emptyList(),
            Collections.emptyList());
    return script.statements.isEmpty()
        ? script.call + ";"
        : "{ " + String.join("; ", script.statements) + "; " + script.call + "; }";
  }

  private void addTopic(List<Fact> differing, Cause cause) {
    if (cause.topics != null
        && differing.stream().map(Fact::key).anyMatch(cause.topics::contains)) {
      differing.removeIf(fact -> !cause.topics.contains(fact.key()));
    }
    differing.sort(Comparator.comparing(fact -> hidden.neededBy(fact) != null));
    if (!differing.isEmpty()
        && differing.stream().noneMatch(fact -> topics.containsKey(fact.key()))) {
      topics.put(differing.get(0).key(), differing.get(0));
    }
  }

  private List<Fact> facts(Execution execution) {
    List<Fact> facts = new ArrayList<>();
    topics.values().forEach(topic -> facts.add(execution.counterpart(topic)));
    facts.removeIf(fact -> fact == null || fact.kind == Kind.RETURNS || fact.kind == Kind.THROWS);
    Fact result = execution.facts.get(Fact.RESULT);
    if (facts.isEmpty()
        && result != null
        && result.kind == Kind.EQUAL
        && !execution.unstable.contains(Fact.RESULT)) {
      facts.add(result);
    }
    return facts;
  }

  /** Its facts, with the call that it made instead in the place of one that it did not make. */
  private List<Fact> deeds(Execution execution) {
    List<Fact> facts = facts(execution);
    facts.replaceAll(
        fact ->
            fact.kind == Kind.CALLS && "0".equals(fact.expected) ? instead(fact, execution) : fact);
    return facts;
  }

  private Fact instead(Fact missing, Execution execution) {
    String method = missing.actual.substring(0, missing.actual.indexOf('(') + 1);
    return execution.facts.values().stream()
        .filter(fact -> fact.kind == Kind.CALLS && fact.actual.startsWith(method))
        .filter(fact -> !execution.unstable.contains(fact.key()))
        .filter(fact -> executions.stream().anyMatch(each -> !each.facts.containsKey(fact.key())))
        .findFirst()
        .orElse(missing);
  }

  private String summary(Execution execution, ScenarioScript script) {
    if (execution.ending == Ending.OUT_OF_STEPS) {
      return "does not finish";
    } else if (execution.ending == Ending.REFUSED) {
      return execution.reason;
    }
    List<String> clauses = new ArrayList<>();
    if (execution.thrown != null) {
      String when = execution.ending == Ending.NOT_SET_UP ? " on the way to the call" : "";
      clauses.add("throws " + execution.thrown.getClass().getSimpleName() + when);
    }
    facts(execution).forEach(fact -> clauses.add(clause(fact, script)));
    return clauses.isEmpty() ? "returns normally" : String.join(" and ", clauses);
  }

  private String clause(Fact fact, ScenarioScript script) {
    String actual = script.resolve(fact.actual).replace(Fact.RESULT, "result");
    String expected = script.resolve(fact.expected);
    String value =
        expected.length() > LONGEST_VALUE ? JavaSource.cut(expected, LONGEST_VALUE) : expected;
    if (fact.isClause) {
      return value;
    } else if (fact.kind == Kind.MESSAGE) {
      return "says " + value;
    } else if (fact.kind == Kind.CALLS) {
      String times = "1".equals(value) ? " once" : " " + value + " times";
      return "0".equals(value) ? "does not call " + actual : "calls " + actual + times;
    } else if (fact.actual.equals(Fact.RESULT)) {
      return (scenario.act.isConstant() ? "is " : "returns ")
          + (fact.kind == Kind.NOT_NULL
              ? "an object"
              : fact.kind == Kind.TYPE ? "a " + value : value);
    }
    return (fact.actual.contains(Fact.RESULT) ? "gives " : "leaves ") + actual + " as " + value;
  }

  /** Null where no plain test could tell it from the others. */
  private FoundTest test(Execution execution, boolean readOnly) {
    List<Fact> facts = facts(execution);
    if (!execution.isOrderly()
        || !history.isEmpty()
        || !facts.stream().allMatch(fact -> fact.mayBeAsserted() && Effects.isInJava(fact))) {
      return null;
    }
    AssertionChooser chooser = new AssertionChooser(context.request, execution);
    if (topics.containsKey(Fact.ENDING)) {
      facts.add(execution.facts.get(Fact.ENDING));
    }
    facts.forEach(fact -> chooser.includeOneOf(Collections.singletonList(fact)));
    List<Fact> asserted = chooser.complete(() -> execution);
    if (asserted.isEmpty()) {
      return null;
    }
    GeneratedTest test =
        new GeneratedTest(context.request, scenario, execution, asserted, readOnly);
    boolean writable = context.request.mockito || !test.script.hasMocks;
    return writable ? test.toMessage(new TestNames(context.plainValues)) : null;
  }
}
