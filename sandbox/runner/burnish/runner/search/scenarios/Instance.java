package burnish.runner.search.scenarios;

import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.Slot;
import java.util.List;

/** An object: the call that gives it, and then calls on it. All its parts are a {@link Call}. */
public final class Instance extends Node {
  public Instance(Slot slot, List<Node> parts) {
    super(slot, parts);
  }

  public Call origin() {
    return (Call) parts.get(0);
  }

  /** The type that its origin gives, which may be narrower than the slot's. */
  public JavaType type() {
    return origin().slot.type;
  }

  @Override
  public Instance with(List<Node> newParts) {
    return new Instance(slot, newParts);
  }

  @Override
  public int fixedParts() {
    return 1;
  }

  @Override
  Object build(ScenarioRun run) throws ReflectiveOperationException {
    Object object = origin().build(run);
    for (Node step : parts.subList(1, parts.size())) {
      ((Call) step).apply(run, object, run.values(step.parts));
    }
    return object;
  }

  @Override
  String write(ScenarioScript script) {
    String creation = origin().write(script);
    if (parts.size() == 1) {
      return creation;
    }
    String variable = script.declare(this, type(), creation);
    for (Node step : parts.subList(1, parts.size())) {
      script.add(((Call) step).write(script, variable));
    }
    return variable;
  }
}
