package burnish.runner.search.execution;

import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.instrumentation.Trace;
import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.MockClasses;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.ScenarioRun;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.values.JavaType;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers what a test could see of an object without reflection. */
final class ValueObserver {
  private static final int DEEPEST = 3;
  private static final int ITEMS_INSPECTED = 3;
  private static final int MOST_ENTRIES = 10;
  private static final int FEW_ACCESSORS = 10;
  private static final int LONGEST_STREAM = 500;
  private static final int MOST_WITHIN = 6;

  final ValueDescriber describer;

  /** These are given to each fact that is found. */
  List<String> prelude = Collections.emptyList();

  Mock.Received call;

  private final MemberCatalogue catalogue;

  private final ScenarioRun run;
  private final Execution execution;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private int observedWithin;

  ValueObserver(MemberCatalogue catalogue, ScenarioRun run, Execution execution) {

    this.catalogue = catalogue;
    this.run = run;
    this.execution = execution;
    describer = new ValueDescriber(catalogue, run);
  }

  /** Of an object that the scenario built, and that the last call may have changed. */
  void observeState(Node node) throws ReflectiveOperationException {
    Object value = run.value(node);
    if (node instanceof Container && !(value instanceof Stream) && !(value instanceof Iterator)) {
      observe(run.scenario.mark(node), ((Container) node).type, value, 0);
    } else if (node instanceof Instance
        && value != null
        && hasState((Instance) node)
        && seen.add(value)) {
      inspect(run.scenario.mark(node), ((Instance) node).type(), value, 0);
    }
  }

  private boolean hasState(Instance instance) {
    return !instance.isComponent()
        || catalogue.request.comparing
        || catalogue.isStateful(instance.type().raw);
  }

  /** Of the objects within a node that the last call may have changed, as an entity in a stub. */
  void observeWithin(Node node) throws ReflectiveOperationException {
    for (Node part : node.parts) {
      if (part instanceof Instance && run.hasBuilt(part) && observedWithin < MOST_WITHIN) {
        JavaType type = ((Instance) part).type();
        Object value = run.value(part);
        if (!Declarations.isBuilder(type.raw)
            && !catalogue.properties(type.raw).isEmpty()
            && !((Instance) part).origin().isConstant()
            && value != null
            && seen.add(value)) {
          observedWithin++;
          for (Member accessor : catalogue.plainAccessors(type.raw)) {
            read(
                run.scenario.mark(part) + "." + accessor.getName(),
                type,
                value,
                accessor,
                DEEPEST - 1);
          }
        }
      }
      observeWithin(part);
    }
  }

  /** In place of {@code Object}, the value's own class if it is the project's. */
  JavaType narrowed(JavaType type, Object value) {
    Class<?> own =
        type.raw == Object.class && !isJdk(value)
            ? catalogue.load(value.getClass().getName())
            : null;
    return own != null
            && catalogue.isInProject(own)
            && catalogue.isAccessible(own)
            && own.getTypeParameters().length == 0
        ? JavaType.of(own)
        : type;
  }

  void glance(JavaType type, Object result) throws ReflectiveOperationException {
    observe(Fact.RESULT, type, result, DEEPEST);
  }

  /** Of an object whose static type is not known. */
  void observeUnnamed(String actual, Object value) throws ReflectiveOperationException {
    Class<?> own = catalogue.load(value.getClass().getName());
    if (own != null && catalogue.isAccessible(own)) {
      observe(actual, JavaType.of(own), value, 1);
    }
  }

  void observe(String actual, JavaType type, Object value, int depth)
      throws ReflectiveOperationException {
    boolean looseArray = value != null && value.getClass().isArray() && !type.raw.isArray();
    String expected = looseArray ? null : describer.describe(value);
    String variable = expected == null ? describer.variable(value) : null;
    Fact fact;
    if (expected != null) {
      fact = new Fact(Kind.EQUAL, actual, expected);
    } else if (variable != null && !variable.equals(actual)) {
      fact = new Fact(Kind.SAME, actual, variable);
    } else {
      fact = new Fact(Kind.NOT_NULL, actual, "not null");
    }
    add(fact, type, value);
    if (value instanceof Set || value instanceof Map) {
      observeOrder(actual, value);
    }
    boolean saidInFull = expected != null && fact.mayBeAsserted();
    if (value == null || depth == DEEPEST || fact.kind == Kind.SAME) {
      return;
    }
    observeSize(actual, type, value);
    if (!saidInFull && seen.add(value)) {
      inspect(actual, type, value, depth);
    }
  }

  private void observeSize(String actual, JavaType type, Object value) {
    if (type.raw.isArray()) {
      addNumber(actual + ".length", Array.getLength(value));
    } else if (type.is(Collection.class) && isJdk(value)) {
      addNumber(actual + ".size()", ((Collection<?>) value).size());
    } else if (type.is(Map.class) && isJdk(value)) {
      addNumber(actual + ".size()", ((Map<?, ?>) value).size());
    }
  }

  void inspect(String actual, JavaType type, Object value, int depth)
      throws ReflectiveOperationException {
    if (type.raw.isArray()) {
      JavaType component = type.resolve(type.raw.getComponentType());
      observeItems(actual + "[%]", component, ValueDescriber.elements(value), depth);
    } else if (type.is(List.class)) {
      observeItems(actual + ".get(%)", type.argument(List.class, 0), (List<?>) value, depth);
    } else if (type.is(Collection.class)) {
      List<Object> items = new ArrayList<>((Collection<?>) value);
      observeSequence("new «java.util.ArrayList»<>(" + actual + ")", type, items, depth);
    } else if (type.is(Stream.class)) {
      List<Object> items = ((Stream<?>) value).limit(LONGEST_STREAM).collect(Collectors.toList());
      String list = actual + ".collect(«java.util.stream.Collectors».toList())";
      add(described(list, items), JavaType.of(List.class), items);
    } else if (type.is(Map.class)
        && catalogue.accessors(type.raw).stream()
            .noneMatch(each -> !catalogue.isInProject(each.getDeclaringClass()))) {
      observeEntries(actual, type, (Map<?, ?>) value, depth);
    } else if (type.is(Optional.class)) {
      Optional<?> optional = (Optional<?>) value;
      observe(actual + ".isPresent()", JavaType.of(boolean.class), optional.isPresent(), DEEPEST);
      if (optional.isPresent()) {
        observe(actual + ".get()", type.argument(Optional.class, 0), optional.get(), depth);
      }
    } else if (isText(value)) {
      observe(actual + ".toString()", JavaType.of(String.class), value.toString(), DEEPEST);
    } else if (!MockClasses.isMock(value)) {
      inspectObject(actual, type, value, depth);
    }
  }

  private void inspectObject(String actual, JavaType type, Object value, int depth)
      throws ReflectiveOperationException {
    Class<?> runtime = value.getClass();
    if (!isJdk(value)
        && !runtime.getName().equals(type.raw.getName())
        && catalogue.isAccessible(runtime)) {
      add(new Fact(Kind.TYPE, actual, JavaSource.name(runtime)), type, value);
    }
    if (type.is(Iterator.class)) {
      Iterator<?> iterator = (Iterator<?>) value;
      boolean hasNext = iterator.hasNext();
      observe(actual + ".hasNext()", JavaType.of(boolean.class), hasNext, DEEPEST);
      if (hasNext) {
        observe(actual + ".next()", type.argument(Iterator.class, 0), iterator.next(), DEEPEST);
      }
      return;
    }
    JavaType own = narrowed(type, value);
    String object = own.equals(type) ? actual : "((" + own.source() + ") " + actual + ")";
    List<Member> accessors = catalogue.accessors(own.raw);
    // A library's wrapper, such as a response around its body, adds no depth.
    int deeper = catalogue.isInProject(own.raw) ? depth + 1 : depth;
    for (Member accessor :
        depth == 0 || accessors.size() <= FEW_ACCESSORS
            ? accessors
            : catalogue.plainAccessors(own.raw)) {
      read(object + "." + accessor.getName(), own, value, accessor, deeper);
    }
  }

  private void read(String name, JavaType type, Object object, Member accessor, int depth)
      throws ReflectiveOperationException {

    try {
      Member own = run.enter(accessor);
      if (own instanceof Field) {
        observe(
            name,
            type.resolve(((Field) accessor).getGenericType()),
            ((Field) own).get(object),
            depth);
      } else {
        JavaType result = type.resolve(((Method) accessor).getGenericReturnType());
        observe(name + "()", result, ((Method) own).invoke(object), depth);
      }
    } catch (InvocationTargetException e) {
      if (Trace.stop() != null) {
        throw e;
      }
      add(new Fact(Kind.REMARK, name + "()", "an exception"), type, null);
    } catch (NoSuchMethodException | NoSuchFieldException e) {
      // This version lacks the accessor, so there is nothing to compare.
      return;
    }
  }

  private void observeItems(String pattern, JavaType type, List<?> items, int depth)
      throws ReflectiveOperationException {
    int at = pattern.lastIndexOf('%');
    for (int i = 0; i < Math.min(items.size(), ITEMS_INSPECTED); i++) {
      String actual = pattern.substring(0, at) + i + pattern.substring(at + 1);
      observe(actual, type, items.get(i), depth + 1);
    }
  }

  private void observeSequence(String list, JavaType type, List<Object> items, int depth)
      throws ReflectiveOperationException {
    Fact whole = described(list, items);
    add(whole, JavaType.of(List.class), items);
    if (!whole.mayBeAsserted()) {
      observeItems(list + ".get(%)", type.argument(Iterable.class, 0), items, depth);
    }
  }

  private void observeEntries(String actual, JavaType type, Map<?, ?> map, int depth)
      throws ReflectiveOperationException {
    List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
    for (Map.Entry<?, ?> entry : entries.subList(0, Math.min(entries.size(), MOST_ENTRIES))) {
      String key = describer.describe(entry.getKey());
      if (key != null) {
        observe(
            actual + ".get(" + key + ")", type.argument(Map.class, 1), entry.getValue(), depth + 1);
      }
    }
  }

  /** Callers may rely on the order in a linked or sorted collection, though equals ignores it. */
  private void observeOrder(String actual, Object value) {
    if (!catalogue.request.comparing || !isJdk(value)) {
      return;
    }
    Set<?> keys = value instanceof Map ? ((Map<?, ?>) value).keySet() : (Set<?>) value;
    String order = describer.describe(new ArrayList<>(keys));
    if (order != null) {
      Fact fact = new Fact(Kind.REMARK, "the order of " + actual, order);
      fact.incidental = value.getClass() == HashMap.class || value.getClass() == HashSet.class;
      add(fact, JavaType.of(List.class), null);
    }
  }

  private Fact described(String actual, List<Object> items) {
    String expected = describer.describe(items);
    return expected == null
        ? new Fact(Kind.REMARK, actual, items.size() + " elements")
        : new Fact(Kind.EQUAL, actual, expected);
  }

  private void addNumber(String actual, int number) {
    Fact fact = new Fact(Kind.EQUAL, actual, Integer.toString(number));
    fact.isSize = actual.endsWith(".size()");
    add(fact, JavaType.of(int.class), number);
  }

  private void add(Fact fact, JavaType type, Object value) {
    fact.value = value;
    fact.declared = type.raw;
    fact.prelude = prelude;
    fact.call = call;
    execution.add(fact);
  }

  private static boolean isJdk(Object value) {
    return value.getClass().getClassLoader() == null;
  }

  private static boolean isText(Object value) {
    return value instanceof StringBuilder
        || value instanceof StringBuffer
        || value instanceof StringWriter
        || value instanceof ByteArrayOutputStream;
  }
}
