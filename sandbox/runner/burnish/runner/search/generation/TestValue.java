package burnish.runner.search.generation;

import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Receiver;
import burnish.runner.search.scenarios.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a variable of a test holds, as far as its code tells. With no field set, it is unknown. */
final class TestValue {
  private static final int MOST_NODES = 60;

  boolean isNull;

  /** A number, a string or a class. */
  Object constant;

  TestValue[] elements;

  /** The object as the test has left it so far. */
  Instance object;

  /** The scenario that ends with the call which returned it. */
  Scenario source;

  /** What that call was made on. */
  TestValue giver;

  static TestValue of(Object constant) {
    TestValue value = new TestValue();
    value.constant = constant;
    return value;
  }

  void becomeResultOf(Call origin) {
    Instance result = new Instance(origin.slot, Collections.singletonList(origin));
    object = fits(result) ? result : null;
  }

  /** The call may also change the objects from which this one was got. */
  void take(Call step) {
    add(step);
    List<Call> path = new ArrayList<>(Collections.singletonList(step));
    for (TestValue each = this; each.giver != null; each = each.giver) {
      path.add(0, each.source.act);
      Node receiver = new Receiver(each.giver.object.slot);
      for (Call call : path.subList(0, path.size() - 1)) {
        receiver = new Instance(call.slot, Collections.singletonList(call.on(receiver)));
      }
      each.giver.add(step.on(receiver));
    }
  }

  /** On a copy, since a scenario may also hold the object as it was before. */
  private void add(Call step) {
    Instance longer = (Instance) object.copy().edited(parts -> parts.add(step));
    object = fits(longer) ? longer : object;
  }

  private static boolean fits(Instance instance) {
    return new Scenario(instance, instance.origin()).nodes().size() <= MOST_NODES;
  }
}
