package burnish.runner.search.generation;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.MockClasses;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Stub;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.SeededRandom;
import burnish.runner.search.values.Seeds;
import burnish.runner.search.values.Slot;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides what is mocked, and makes stubs for the methods that the code turns out to call. */
public final class MockGenerator {
  private static final int ANSWER_DEPTH = 1;

  private final MemberCatalogue catalogue;
  private final ScenarioGenerator generator;
  private final SeededRandom random;
  private final List<Class<?>> caught = new ArrayList<>();
  private final Map<Class<?>, List<Method>> called = new HashMap<>();
  private final Map<List<Object>, List<Method>> methods = new HashMap<>();
  private int nesting;

  MockGenerator(MemberCatalogue catalogue, Seeds seeds, ScenarioGenerator generator) {
    this.catalogue = catalogue;
    this.generator = generator;
    random = catalogue.request.random;
    seeds.caughtTypes.forEach(name -> caught.add(catalogue.load(name)));
    caught.replaceAll(type -> isTooWide(type) ? IllegalStateException.class : type);
    caught.removeIf(type -> type == null || !catalogue.isAccessible(type));
  }

  public void learn(List<Mock.Received> calls) {
    for (Mock.Received call : calls) {
      List<Method> known =
          called.computeIfAbsent(call.mock.slot.type.raw, key -> new ArrayList<>());
      if (!known.contains(call.method)) {
        known.add(call.method);
      }
    }
  }

  boolean canMock(Class<?> type) {
    return (catalogue.request.mockito || catalogue.request.comparing) && Declarations.isOpen(type);
  }

  /** A mock or a lambda, or null where the real thing is the better choice. */
  Node maybe(Slot slot, boolean buildable) {
    Class<?> type = slot.type.raw;
    if (!Declarations.isOpen(type)
        || nesting > 1
        || (catalogue.request.classes.contains(type.getName()) && buildable)) {
      return null;
    }
    boolean canMock = canMock(type);
    boolean isFunction = type.isInterface() && methods(type, true).size() == 1;
    boolean wanted =
        Modifier.isAbstract(type.getModifiers())
            ? random.chance(60)
            : Declarations.isCollaborator(type);
    if (buildable && !wanted) {
      return null;
    } else if (isFunction && (!canMock || isJdkFunction(type))) {
      return lambda(slot);
    }
    return canMock ? mock(slot) : null;
  }

  /** For a method that has none yet. Null if there is no such method. */
  Node extraStub(Mock mock) {
    List<Method> open = new ArrayList<>(called(mock.slot));
    mock.parts.forEach(part -> open.remove(((Stub) part).method));
    return open.isEmpty() || mock.asLambda ? null : stub(mock.slot, random.pick(open));
  }

  private Node mock(Slot slot) {
    List<Node> stubs = new ArrayList<>();
    for (Method method : called(slot)) {
      Node stub = random.chance(90) ? stub(slot, method) : null;
      if (stub != null) {
        stubs.add(stub);
      }
    }
    return new Mock(slot, false, methods(slot.type.raw, false), stubs);
  }

  private Node lambda(Slot slot) {
    List<Method> single = methods(slot.type.raw, true);
    Node answer = answer(slot, single.get(0));
    return new Mock(
        slot, true, single, answer == null ? Collections.emptyList() : Arrays.asList(answer));
  }

  private Node stub(Slot mock, Method method) {
    Node failure =
        caught.isEmpty() || random.chance(80) ? null : failure(method, random.pick(caught));
    return failure == null ? answer(mock, method) : failure;
  }

  private Node answer(Slot mock, Method method) {
    if (method.getReturnType() == void.class) {
      return null;
    }
    Slot slot = new Slot(mock.type.resolve(method.getGenericReturnType()));
    nesting++;
    Node value = generator.value(slot, ANSWER_DEPTH);
    nesting--;
    return new Stub(slot, method, false, Collections.singletonList(value));
  }

  private Node failure(Method method, Class<?> exception) {
    boolean declared =
        Arrays.stream(method.getExceptionTypes())
            .anyMatch(each -> each.isAssignableFrom(exception));
    if (!declared && !RuntimeException.class.isAssignableFrom(exception)) {
      return null;
    }
    List<Constructor<?>> constructors = catalogue.constructors(exception);
    constructors.removeIf(
        each -> !Arrays.stream(each.getParameterTypes()).allMatch(String.class::equals));
    if (constructors.isEmpty()) {
      return null;
    }
    Slot slot = new Slot(JavaType.of(exception));
    Call creation =
        generator.call(
            slot.type, Collections.min(constructors, MemberCatalogue.ORDER), ANSWER_DEPTH);
    Node thrown = new Instance(slot, Collections.singletonList(creation));
    return new Stub(slot, method, true, Collections.singletonList(thrown));
  }

  private List<Method> called(Slot slot) {
    return called.getOrDefault(slot.type.raw, Collections.emptyList());
  }

  private List<Method> methods(Class<?> type, boolean asLambda) {
    return methods.computeIfAbsent(
        Arrays.asList(type, asLambda), key -> MockClasses.methods(type, asLambda));
  }

  /** A consumer is mocked where that is possible, since what it receives is all there is to see. */
  private boolean isJdkFunction(Class<?> type) {
    return type.getClassLoader() == null
        && methods(type, true).get(0).getReturnType() != void.class;
  }

  private static boolean isTooWide(Class<?> type) {
    return type != null && type.isAssignableFrom(RuntimeException.class);
  }
}
