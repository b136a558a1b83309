package burnish.runner.search.scenarios;

import burnish.runner.search.values.Slot;
import java.util.Collections;
import java.util.List;

/**
 * Within a step of several calls, as {@code page.settings().indent(2)}, the object it starts at.
 */
public final class Receiver extends Node {
  public Receiver(Slot slot) {
    super(slot, Collections.emptyList());
  }

  @Override
  Node with(List<Node> newParts) {
    return new Receiver(slot);
  }

  @Override
  public boolean isValue() {
    return false;
  }

  @Override
  Object build(ScenarioRun run) {
    return run.receiver;
  }

  @Override
  String write(ScenarioScript script) {
    return script.receiver;
  }
}
