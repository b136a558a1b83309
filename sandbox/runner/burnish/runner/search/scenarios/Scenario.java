package burnish.runner.search.scenarios;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What a test does: it builds a subject, unless the call is static, and makes one last call. */
public final class Scenario {
  /** Null for a static method or a constructor. */
  public final Instance subject;

  public final Call act;
  private List<Node> nodes;

  public Scenario(Instance subject, Call act) {
    this.subject = subject;
    this.act = act;
  }

  /** Each node once, a parent before its parts. */
  public List<Node> nodes() {
    if (nodes == null) {
      nodes = new ArrayList<>();
      Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
      if (subject != null) {
        collect(subject, seen);
      }
      collect(act, seen);
    }
    return nodes;
  }

  /** What stands for a node's variable in a fact. */
  public String mark(Node node) {
    return "‹" + nodes().indexOf(node) + "›";
  }

  public boolean isShared(Node node) {
    return nodes().stream().mapToInt(each -> Collections.frequency(each.parts, node)).sum() > 1;
  }

  public boolean isOfComponent() {
    return subject != null && subject.isComponent();
  }

  /** Each call that gives the subject or sets it up, as the last one. They are in their order. */
  public List<Scenario> earlierSteps() {
    List<Scenario> steps = new ArrayList<>();
    for (int i = 0; subject != null && i < subject.parts.size(); i++) {
      Call call = (Call) subject.parts.get(i);
      Scenario step = call.asLast(i == 0 ? null : subject.with(subject.parts.subList(0, i)));
      if (step != null) {
        steps.addAll(i == 0 ? step.earlierSteps() : Collections.emptyList());
        steps.add(step);
      }
    }
    return steps;
  }

  /** The classes that it uses in a way that is not public. */
  public List<Class<?>> confinedTo() {
    List<Class<?>> classes = new ArrayList<>();
    nodes().forEach(node -> classes.add(node instanceof Call ? ((Call) node).confinedTo() : null));
    classes.removeIf(type -> type == null);
    return classes;
  }

  /** The same scenario if no stub throws. */
  public Scenario withoutFailingStubs() {
    return nodes().stream().noneMatch(Scenario::fails)
        ? this
        : withMocks(mock -> mock.edited(stubs -> stubs.removeIf(Scenario::fails)));
  }

  private static boolean fails(Node node) {
    return node instanceof Stub && ((Stub) node).throwing;
  }

  public Scenario replacing(Node old, Node replacement) {
    return changed(node -> node == old ? replacement : node);
  }

  public Scenario withValue(List<Literal> literals, Object value) {
    return changed(node -> literals.contains(node) ? ((Literal) node).withValue(value) : node);
  }

  /** Less the stubs that were not called, which Mockito would complain of. */
  public Scenario keepingStubsFor(List<Mock.Received> calls) {
    Set<Node> used = new HashSet<>();
    calls.forEach(call -> used.add(call.mock.stubOf(call.method)));
    if (nodes().stream().noneMatch(node -> node instanceof Stub && !used.contains(node))) {
      return this;
    }
    return withMocks(mock -> mock.asLambda ? mock : mock.edited(stubs -> stubs.retainAll(used)));
  }

  /** With {@code change} applied to each mock, also to those that another's stubs give. */
  public Scenario withMocks(Function<Mock, Node> change) {
    Map<Node, Node> done = new HashMap<>();
    Instance newSubject = subject == null ? null : (Instance) withMocks(subject, change, done);
    return new Scenario(newSubject, (Call) withMocks(act, change, done));
  }

  private static Node withMocks(Node node, Function<Mock, Node> change, Map<Node, Node> done) {
    if (!done.containsKey(node)) {
      Node own = node instanceof Mock ? change.apply((Mock) node) : node;
      done.put(node, own.withEach(part -> withMocks(part, change, done)));
    }
    return done.get(node);
  }

  public List<Literal> literals() {
    List<Literal> literals = new ArrayList<>();
    for (Node node : nodes()) {
      if (node instanceof Literal && !Literal.isNull(node)) {
        literals.add((Literal) node);
      }
    }
    return literals;
  }

  /** Replaces each node for which {@code change} gives another. What was shared stays shared. */
  private Scenario changed(UnaryOperator<Node> change) {
    IdentityHashMap<Node, Node> done = new IdentityHashMap<>();
    Instance newSubject = subject == null ? null : (Instance) changed(subject, change, done);
    return new Scenario(newSubject, (Call) changed(act, change, done));
  }

  private static Node changed(Node node, UnaryOperator<Node> change, Map<Node, Node> done) {
    Node result = done.get(node);
    if (result == null) {
      result = change.apply(node);
      if (result == node && !node.parts.isEmpty()) {
        result = node.withEach(part -> changed(part, change, done));
      }
      done.put(node, result);
    }
    return result;
  }

  private void collect(Node node, Set<Node> seen) {
    if (seen.add(node)) {
      nodes.add(node);
      node.parts.forEach(part -> collect(part, seen));
    }
  }
}
