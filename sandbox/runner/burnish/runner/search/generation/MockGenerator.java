package burnish.runner.search.generation;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.LibraryTypes;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.MockClasses;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Echo;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.Stub;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.Scalars;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Decides what is mocked, and makes stubs for the methods that the code turns out to call. */
public final class MockGenerator {
  private static final int ANSWER_DEPTH = 0;
  private static final Pattern SAVES =
      Pattern.compile("(save|persist|merge|store|insert|upsert|update|create|add)([A-Z].*)?");

  private final MemberCatalogue catalogue;
  private final ScenarioGenerator generator;
  private final SeededRandom random;
  private final List<Class<?>> caught = new ArrayList<>();
  private final Map<Class<?>, List<Method>> called = new HashMap<>();
  private final Map<List<Object>, List<Method>> methods = new HashMap<>();
  // For a method such as `map(source, Class<T>)`, the class that the code asked for last.
  private final Map<Method, Class<?>> asked = new HashMap<>();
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
      for (Object argument : call.arguments) {
        if (argument instanceof Class && call.method.getReturnType() == Object.class) {
          asked.put(call.method, catalogue.load(((Class<?>) argument).getName()));
        }
      }
    }
  }

  /** With a stub for each call that got Mockito's default. The same scenario if there is none. */
  public Scenario answering(Scenario scenario, List<Mock.Received> calls) {
    return generator.typically(
        () -> stubbing(scenario, calls, call -> answer(call.mock.slot, call.method)));
  }

  /** Spells out that a look-up finds nothing, though that is Mockito's default. */
  public Scenario sayingNotFound(Scenario scenario, List<Mock.Received> calls) {
    return stubbing(
        scenario,
        calls,
        call -> {
          Slot slot = answerSlot(call.mock.slot, call.method);
          Node empty = new Container(slot, slot.type, Collections.emptyList());
          return slot.type.raw == Optional.class
              ? new Stub(slot, call.method, false, Collections.singletonList(empty))
              : null;
        });
  }

  private static Scenario stubbing(
      Scenario scenario, List<Mock.Received> calls, Function<Mock.Received, Node> stubFor) {
    Map<Mock, Map<Method, Node>> added = new HashMap<>();
    for (Mock.Received call : calls) {
      if (!call.mock.asLambda && call.mock.stubOf(call.method) == null) {
        added
            .computeIfAbsent(call.mock, key -> new LinkedHashMap<>())
            .computeIfAbsent(call.method, key -> stubFor.apply(call));
      }
    }
    added.values().removeIf(Map::isEmpty);
    return added.isEmpty()
        ? scenario
        : scenario.withMocks(
            mock ->
                added.containsKey(mock)
                    ? mock.edited(stubs -> stubs.addAll(added.get(mock).values()))
                    : mock);
  }

  boolean canMock(Class<?> type) {
    return (catalogue.request.mockito || catalogue.request.comparing) && Declarations.isOpen(type);
  }

  /** A mock or a lambda, or null where the real thing is the better choice. */
  Node maybe(Slot slot, boolean buildable) {
    Class<?> type = slot.type.raw;
    if (!Declarations.isOpen(type)
        || LibraryTypes.isBuilt(type)
        || nesting > 1
        || (catalogue.request.classes.contains(type.getName()) && buildable)) {
      return null;
    }
    boolean canMock = canMock(type);
    boolean isFunction = type.isInterface() && methods(type, true).size() == 1;
    // A call with a mock is no Java that a project without Mockito can run.
    int percent = canMock && !catalogue.request.mockito ? 15 : 60;
    boolean wanted =
        Modifier.isAbstract(type.getModifiers())
            ? random.chance(percent)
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

  Node mock(Slot slot) {
    List<Node> stubs = new ArrayList<>();
    for (Method method : called(slot)) {
      Node stub = generator.isTypical() || random.chance(10) ? null : stub(slot, method);
      if (stub != null) {
        stubs.add(stub);
      }
    }
    return new Mock(slot, false, methods(slot.type.raw, false), stubs);
  }

  private Node lambda(Slot slot) {
    List<Method> single = methods(slot.type.raw, true);
    Node answer = answer(slot, single.get(0), false);
    return new Mock(
        slot, true, single, answer == null ? Collections.emptyList() : Arrays.asList(answer));
  }

  private Node stub(Slot mock, Method method) {
    Node failure =
        caught.isEmpty() || random.chance(80) ? null : failure(method, random.pick(caught));
    return failure == null ? answer(mock, method) : failure;
  }

  private Node answer(Slot mock, Method method) {
    return answer(mock, method, true);
  }

  private Node answer(Slot mock, Method method, boolean mayEcho) {
    if (method.getReturnType() == void.class) {
      return null;
    }
    Slot slot = answerSlot(mock, method);
    if (mayEcho && echoes(mock, method, slot.type)) {
      return echo(slot, method);
    }
    nesting++;
    Node value = generator.value(slot, nesting > 1 ? nesting : ANSWER_DEPTH);
    nesting--;
    return new Stub(slot, method, false, Collections.singletonList(value));
  }

  private Slot answerSlot(Slot mock, Method method) {
    Class<?> wanted = asked.get(method);
    JavaType type =
        wanted == null ? mock.type.resolve(method.getGenericReturnType()) : JavaType.of(wanted);
    // An object's variable is named for its type, and a plain value for what was asked.
    String noun =
        method
            .getName()
            .replaceFirst("^(get|find|calculate|compute)(?=[A-Z])", "")
            .replaceFirst("(For|By|Of)([A-Z].*)?$", "");
    return Scalars.fits(type.boxed())
        ? new Slot(type, JavaSource.uncapitalised(noun), "")
        : new Slot(type);
  }

  private boolean echoes(Slot mock, Method method, JavaType result) {
    if (method.getParameterCount() == 0
        || !SAVES.matcher(method.getName()).matches()
        || Scalars.fits(result.boxed())) {
      return false;
    }
    Class<?> given = mock.type.resolve(method.getGenericParameterTypes()[0]).raw;
    return given == result.raw || (given == Iterable.class && result.raw == List.class);
  }

  private Echo echo(Slot slot, Method method) {
    Method setter =
        (Method)
            catalogue.properties(slot.type.raw).stream()
                .filter(each -> "setId".equals(each.getName()))
                .findAny()
                .orElse(null);
    Echo echo = new Echo(slot, method, setter, Collections.emptyList());
    return random.chance(80) || generator.isTypical() ? withId(echo) : echo;
  }

  /** The same stub if what it saves can have no id. */
  public Echo withId(Echo echo) {
    Slot id = echo.idSetter == null ? null : catalogue.slots(echo.slot.type, echo.idSetter).get(0);
    return id == null || !Scalars.fits(id.type.boxed()) || !echo.parts.isEmpty()
        ? echo
        : (Echo) echo.edited(parts -> parts.add(generator.typically(() -> generator.value(id, 1))));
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
