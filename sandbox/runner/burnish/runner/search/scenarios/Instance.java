package burnish.runner.search.scenarios;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.Slot;
import java.util.ArrayList;
import java.util.List;

/** An object: the call that gives it, and then calls on it. All its parts are a {@link Call}. */
public final class Instance extends Node {
  /** For a component, how many of its first parts put it together. Else 0. */
  public final int wiring;

  public Instance(Slot slot, List<Node> parts) {
    this(slot, parts, 0);
  }

  public Instance(Slot slot, List<Node> parts, int wiring) {
    super(slot, parts);
    this.wiring = Math.min(wiring, parts.size());
  }

  public Call origin() {
    return (Call) parts.get(0);
  }

  /** The type that its origin gives, which may be narrower than the slot's. */
  public JavaType type() {
    return origin().slot.type;
  }

  public boolean isComponent() {
    return wiring > 0;
  }

  /** What its origin is given, and what is injected afterwards. */
  public List<Node> dependencies() {
    List<Node> dependencies = new ArrayList<>();
    parts.subList(0, fixedParts()).forEach(call -> dependencies.addAll(call.parts));
    return dependencies;
  }

  @Override
  public Instance with(List<Node> newParts) {
    return new Instance(slot, newParts, wiring);
  }

  @Override
  public int fixedParts() {
    return Math.max(1, wiring);
  }

  @Override
  Object build(ScenarioRun run) throws ReflectiveOperationException {
    Object object = origin().build(run);
    for (int i = 1; i <= parts.size(); i++) {
      if (i == fixedParts() && this == run.scenario.subject) {
        run.wiringCallsMocks = !run.received.isEmpty();
      }
      if (i < parts.size()) {
        ((Call) parts.get(i)).applyAsStep(run, object);
      }
    }
    return object;
  }

  @Override
  String write(ScenarioScript script) {
    String creation = origin().write(script);
    List<Node> steps = parts.subList(1, parts.size());
    if (steps.stream().allMatch(this::isFluent)) {
      for (Node step : steps) {
        creation = ((Call) step).write(script, creation);
      }
      return creation;
    }
    String variable = script.declare(this, type(), creation);
    steps.forEach(step -> script.add(((Call) step).writeAsStep(script, variable)));
    return variable;
  }

  private boolean isFluent(Node step) {
    return Declarations.isBuilder(type().raw)
        && step.slot.type.raw == type().raw
        && ((Call) step).isDirect();
  }

  @Override
  void writeOn(ScenarioScript script, String field) {
    for (int i = 0; i < parts.size(); i++) {
      Call call = (Call) parts.get(i);
      if (i < fixedParts() && call.parts.stream().allMatch(script::isGiven)) {
        script.expressions(call.parts);
      } else {
        script.add(call.writeAsStep(script, field));
      }
    }
  }
}
