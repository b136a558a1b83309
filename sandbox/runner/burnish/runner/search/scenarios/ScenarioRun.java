package burnish.runner.search.scenarios;

import burnish.runner.search.project.VersionLoader;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** The objects of one scenario in one version. */
public final class ScenarioRun {
  public final VersionLoader loader;
  public final Scenario scenario;

  /** Whether collections are passed as {@code List.of} and its like would make them. */
  final boolean readOnly;

  public final List<Mock.Received> received = new ArrayList<>();

  /** Calls that come from observing the objects afterwards are no part of the run. */
  public boolean listening = true;

  /** Whether a mock was called while the subject was put together. */
  public boolean wiringCallsMocks;

  /** The member that was called last. */
  public Member calling;

  /** The object that is taking a step. */
  Object receiver;

  private final Consumer<Member> beforeCall;
  private final IdentityHashMap<Node, Object> values = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Node> makers = new IdentityHashMap<>();
  private final Thread thread = Thread.currentThread();

  public ScenarioRun(
      VersionLoader loader, Scenario scenario, boolean readOnly, Consumer<Member> beforeCall) {
    this.beforeCall = beforeCall;
    this.loader = loader;
    this.scenario = scenario;
    this.readOnly = readOnly;
  }

  /** This version's own form of a member that is about to be called. */
  public Member enter(Member member) throws ReflectiveOperationException {
    calling = member;
    beforeCall.accept(member);
    return loader.own(member);
  }

  public Object value(Node node) throws ReflectiveOperationException {
    if (node instanceof Literal || node instanceof Receiver) {
      return node.build(this);
    }
    if (!values.containsKey(node)) {
      Object value = node.build(this);
      values.put(node, value);
      makers.putIfAbsent(value, node);
    }
    return values.get(node);
  }

  public Object[] values(List<Node> nodes) throws ReflectiveOperationException {
    Object[] built = new Object[nodes.size()];
    for (int i = 0; i < built.length; i++) {
      built[i] = value(nodes.get(i));
    }
    return built;
  }

  public boolean hasBuilt(Node node) {
    return values.containsKey(node);
  }

  /** The node that gave this very object, or null. */
  public Node maker(Object value) {
    return makers.get(value);
  }

  void receive(Mock.Received call) {
    if (listening && Thread.currentThread() == thread) {
      received.add(call);
    }
  }
}
