package burnish.runner.search.scenarios;

import burnish.runner.search.values.Slot;
import java.util.List;

/** Values that belong together without being one, such as a map's key and its value. */
public class Tuple extends Node {
  public Tuple(Slot slot, List<Node> parts) {
    super(slot, parts);
  }

  @Override
  Node with(List<Node> newParts) {
    return new Tuple(slot, newParts);
  }

  @Override
  public boolean isValue() {
    return false;
  }

  @Override
  Object build(ScenarioRun run) throws ReflectiveOperationException {
    return run.values(parts);
  }

  @Override
  String write(ScenarioScript script) {
    return String.join(", ", script.expressions(parts));
  }
}
