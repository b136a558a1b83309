package burnish.runner.search.generation;

import burnish.runner.search.project.Creators;
import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.LibraryTypes;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Echo;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.Stub;
import burnish.runner.search.scenarios.Tuple;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.JdkValues;
import burnish.runner.search.values.Scalars;
import burnish.runner.search.values.SeededRandom;
import burnish.runner.search.values.Seeds;
import burnish.runner.search.values.Slot;
import burnish.runner.search.values.UsualValues;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes scenarios and values at random. */
public final class ScenarioGenerator {
  /** The most calls on one object. */
  private static final int MOST_STEPS = 8;

  private static final int DEEPEST = 4;
  // Deeper objects are filled with plain values only, or an entity would bring its whole graph.
  private static final int DEEPEST_FILLED = 2;
  private static final int OWN_CREATOR_BIAS = 4;
  private static final List<Class<?>> ANYTHING =
      Arrays.asList(String.class, Integer.class, Double.class, Boolean.class);

  private static final List<Class<?>> CLASSES =
      Arrays.asList(
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class,
          void.class,
          Object.class,
          List.class,
          String[].class);

  final Scalars scalars;
  public final MockGenerator mocks;
  public final Wiring wiring;
  private final UsualValues usual;
  private final MemberCatalogue catalogue;
  private final Creators creators;
  private final Obstacles obstacles;
  private final SeededRandom random;
  private final List<Class<?>> testedTypes = new ArrayList<>();
  private boolean typical;

  public ScenarioGenerator(MemberCatalogue catalogue, Seeds seeds, Obstacles obstacles) {
    this.catalogue = catalogue;
    this.obstacles = obstacles;
    random = catalogue.request.random;
    creators = new Creators(catalogue);
    scalars = new Scalars(random, seeds);
    mocks = new MockGenerator(catalogue, seeds, this);
    wiring = new Wiring(catalogue, seeds, this);
    usual = new UsualValues(seeds, true);
    testedTypes.addAll(ANYTHING);
    seeds.testedTypes.forEach(name -> testedTypes.add(catalogue.load(name)));
    testedTypes.add(catalogue.load(catalogue.request.classes.get(0)));
    testedTypes.removeIf(
        type -> type == null || type == Object.class || !catalogue.isAccessible(type));
  }

  /** Null if there is no way to get an object to call it on. */
  public Scenario scenario(Member entry) {
    JavaType owner = JavaType.of(entry.getDeclaringClass());
    if (!Declarations.needsReceiver(entry)) {
      return new Scenario(null, call(owner, entry, 0));
    }
    Instance subject = instance(new Slot(owner), owner, 0);
    if (subject == null) {
      // For a component, what it lacks has been named.
      if (!wiring.isComponent(owner.raw)) {
        obstacles.cannotBuild(owner.raw);
      }
      return null;
    }
    Call act = call(subject.type(), entry, 0);
    // An object is compared with one like itself, which later changes set apart.
    boolean withTwin =
        entry.getName().matches("equals|compareTo")
            && act.parts.size() == 1
            && subject.type().is(act.parts.get(0).slot.type.raw)
            && random.chance(60);
    return new Scenario(
        subject, withTwin ? (Call) act.edited(parts -> parts.set(0, subject.copy())) : act);
  }

  /** What {@code make} gives with usual values, filled objects and one element in each list. */
  public <T> T typically(Supplier<T> make) {
    boolean before = typical;
    typical = true; // NOPMD: make reads it.
    try {
      return make.get();
    } finally {
      typical = before;
    }
  }

  boolean isTypical() {
    return typical;
  }

  /** The setters of a bean, or the methods of a builder. None for a component or a built object. */
  public List<Member> properties(Instance instance) {
    return instance.isComponent() || instance.origin().isConstant() || isBuilt(instance)
        ? Collections.emptyList()
        : catalogue.properties(instance.type().raw);
  }

  private static boolean isBuilt(Instance instance) {
    return Declarations.isBuilder(instance.origin().member.getDeclaringClass())
        && !Declarations.isBuilder(instance.type().raw);
  }

  /** A call that gives one of its properties a usual value. */
  public Call typicalProperty(Instance instance, Member property) {
    return typically(() -> call(instance.type(), property, DEEPEST_FILLED));
  }

  /** Whether it is an interface of the project that only a framework or a test implements. */
  boolean isPort(Class<?> type) {
    return type.isInterface() && catalogue.isInProject(type) && creators.of(type).isEmpty();
  }

  boolean takesStep(Instance instance) {
    boolean isStateless = instance.isComponent() && !catalogue.isStateful(instance.type().raw);
    // A constant outlives the test, which must leave it as it is.
    return !isStateless
        && !instance.origin().isConstant()
        && instance.parts.size() < instance.fixedParts() + MOST_STEPS + properties(instance).size();
  }

  /** A call with fresh arguments, and no receiver yet. */
  Call call(JavaType owner, Member member, int depth) {
    return new Call(
        new Slot(result(owner, member)), owner, member, false, arguments(owner, member, depth));
  }

  /** Now and then null, but never for a collaborator or what a framework passes. */
  Node argument(Slot slot, int depth) {
    Class<?> type = slot.type.raw;
    boolean makesNull = !type.isPrimitive() && !typical && random.chance(depth == 0 ? 4 : 2);
    boolean ofLibrary = type.getClassLoader() != null && !catalogue.isInProject(type);
    return makesNull
            && !slot.isDependency
            && !ofLibrary
            && type != Clock.class
            && !Declarations.isCollaborator(type)
        ? new Literal(slot, null)
        : value(slot, depth);
  }

  /** Null only where nothing else can be had. */
  public Node value(Slot slot, int depth) {
    return slot.isDependency ? wiring.dependency(slot) : anyValue(slot, depth);
  }

  Node anyValue(Slot slot, int depth) {
    JavaType type = narrow(slot.type);
    if (Scalars.fits(type.boxed())) {
      Object plain =
          typical || random.chance(depth < 2 ? 5 : 40) ? usual.of(slot, type.boxed()) : null;
      return new Literal(slot, plain == null ? scalars.fresh(slot, type.boxed()) : plain);
    } else if (type.raw == Class.class || type.raw == java.lang.reflect.Type.class) {
      JavaType bound = type.argument(Class.class, 0);
      return new Literal(
          slot,
          bound.raw == Object.class && random.chance(40)
              ? random.pick(CLASSES)
              : narrow(bound).raw);
    } else if (type.raw == Field.class) {
      return new Literal(slot, random.pick(JdkValues.FIELDS));
    } else if (Container.fits(type)) {
      return container(new Container(slot, type, Collections.emptyList()), depth);
    } else if (depth > DEEPEST || !catalogue.isAccessible(type.raw)) {
      return new Literal(slot, null);
    }
    boolean buildable = !creators.of(type.raw).isEmpty();
    Node node = type.equals(slot.type) ? mocks.maybe(slot, buildable) : null;
    node = node == null ? instance(slot, type, depth + 1) : node;
    // What lies deeper was only ever one way among others.
    if (node == null && !buildable && depth <= 1 && !mocks.canMock(type.raw)) {
      obstacles.cannotBuild(type.raw);
    }
    return node == null ? new Literal(slot, null) : node;
  }

  /** One more element, step, stub or answer for a node. Null if it takes none. */
  Node extraPart(Node node, int depth) {
    int size = node.parts.size();
    if (node instanceof Container) {
      return size < ((Container) node).capacity() ? element((Container) node, depth) : null;
    } else if (node instanceof Instance) {
      return step((Instance) node, depth);
    } else if (node instanceof Mock) {
      return mocks.extraStub((Mock) node);
    }
    boolean takesAnswer =
        node instanceof Stub
            && !(node instanceof Echo)
            && !((Stub) node).throwing
            && size < Stub.MOST_ANSWERS;
    return takesAnswer ? value(node.slot, depth) : null;
  }

  /** Null if the type has no creator that can be used at this depth. */
  private Instance instance(Slot slot, JavaType type, int depth) {
    Instance instance =
        wiring.isComponent(type.raw) ? wiring.assemble(slot, type) : created(slot, type, depth);
    int more =
        instance == null || typical
            ? 0
            : depth < 2 && instance.parts.size() <= instance.fixedParts() ? 60 : 35;
    while (random.chance(more)) {
      Node step = step(instance, depth);
      if (step == null) {
        break;
      }
      instance = (Instance) instance.edited(parts -> parts.add(step));
    }
    return instance;
  }

  private Instance created(Slot slot, JavaType type, int depth) {
    Call origin = origin(type, depth);
    if (origin == null) {
      return null;
    }
    Instance bare = new Instance(slot, Collections.singletonList(origin));
    List<Node> parts = new ArrayList<>(bare.parts);
    boolean fills = depth == 0 ? !typical && random.chance(15) : typical || random.chance(70);
    for (Member property : fills ? properties(bare) : Collections.<Member>emptyList()) {
      JavaType held = catalogue.slots(bare.type(), property).get(0).type;
      if (depth <= DEEPEST_FILLED || Scalars.fits(held.boxed()) || held.raw.isEnum()) {
        Call step = call(bare.type(), property, depth);
        if (!Literal.isNull(step.parts.get(0))) {
          parts.add(step);
        }
      }
    }
    return bare.with(parts);
  }

  public Call origin(JavaType type, int depth) {
    List<Member> options = creators.of(type.raw);
    if (options.isEmpty()) {
      return null;
    }
    Member creator = typical && type.raw.isEnum() ? options.get(0) : random.pick(options);
    for (int i = 0; i < OWN_CREATOR_BIAS && !isUsual(creator, type); i++) {
      creator = random.pick(options);
    }
    Class<?> declaring = creator.getDeclaringClass();
    JavaType owner = declaring == type.raw ? type : type.narrowedTo(declaring);
    List<Node> parts = new ArrayList<>();
    if (Declarations.needsReceiver(creator) || Declarations.needsOuter(creator)) {
      JavaType giver =
          Declarations.needsOuter(creator) ? JavaType.of(declaring.getEnclosingClass()) : owner;
      // A builder stands for its product, and so is no deeper.
      int deeper =
          Declarations.isBuilder(declaring) && !Declarations.isBuilder(type.raw)
              ? depth
              : depth + 1;
      Instance receiver = deeper <= DEEPEST ? instance(new Slot(giver), giver, deeper) : null;
      if (receiver == null) {
        return null;
      }
      parts.add(receiver);
    }
    boolean chained = !parts.isEmpty();
    parts.addAll(arguments(owner, creator, depth));
    // A library's object is known by its interface, unless it can be read as a map.
    boolean keepsType = LibraryTypes.isBuilt(type.raw) && !owner.is(Map.class);
    boolean isAsAsked = Creators.product(creator) == type.raw && !takesType(creator);
    JavaType made = isAsAsked || keepsType ? type : result(owner, creator);
    return new Call(new Slot(made), owner, creator, chained, parts);
  }

  /**
   * Other classes' factories do much more than a test needs, and hidden ones trust their caller.
   */
  private boolean isUsual(Member creator, JavaType type) {
    return type.raw.isAssignableFrom(creator.getDeclaringClass())
        && (!catalogue.request.judgesChange || Modifier.isPublic(creator.getModifiers()));
  }

  /** Then its argument decides the type argument of what it gives. */
  private static boolean takesType(Member creator) {
    return creator instanceof Method
        && Arrays.stream(((Method) creator).getParameterTypes())
            .anyMatch(java.lang.reflect.Type.class::isAssignableFrom);
  }

  private Node step(Instance instance, int depth) {
    JavaType type = instance.type();
    List<Member> steps = catalogue.steps(type.raw);
    if (steps.isEmpty() || !takesStep(instance)) {
      return null;
    }
    Member member = random.pick(steps);
    if (isBuilt(instance) && catalogue.properties(type.raw).contains(member)) {
      return null;
    }
    Call call = call(type, member, depth);
    if (catalogue.lendsCollection(member)) {
      Node element = value(new Slot(call.slot.type.argument(Iterable.class, 0)), depth);
      return Literal.isNull(element) ? null : call.edited(parts -> parts.add(element));
    }
    return call;
  }

  private List<Node> arguments(JavaType owner, Member member, int depth) {
    List<Node> arguments = new ArrayList<>();
    for (Slot slot : catalogue.slots(owner, member)) {
      Node argument = argument(slot, depth);
      arguments.add(
          arguments.isEmpty() ? argument : boundTo(arguments.get(arguments.size() - 1), argument));
    }
    return arguments;
  }

  /** Spring's {@code Errors} are those of the argument before them. */
  private static Node boundTo(Node target, Node argument) {
    if (!(argument instanceof Instance)
        || !(target instanceof Instance)
        || !LibraryTypes.takesTarget(((Instance) argument).origin().member)) {
      return argument;
    }
    Node origin = ((Instance) argument).origin().edited(parts -> parts.set(0, target));
    return argument.edited(parts -> parts.set(0, origin));
  }

  static JavaType result(JavaType owner, Member member) {
    if (member instanceof Constructor) {
      return owner;
    } else if (member instanceof Method) {
      return owner.resolve(((Method) member).getGenericReturnType());
    }
    boolean read = Modifier.isStatic(member.getModifiers());
    return read ? owner.resolve(((Field) member).getGenericType()) : JavaType.of(void.class);
  }

  private Node container(Container empty, int depth) {
    List<Node> parts = new ArrayList<>();
    int size =
        typical ? 1 : random.chance(8) ? random.between(6, 12) : random.below(depth == 0 ? 6 : 4);
    boolean grid = Container.fits(empty.element()) && random.chance(50);
    int columns = random.chance(50) ? size : random.between(1, 4);
    for (int i = 0; i < Math.min(size, empty.capacity()) && depth <= DEEPEST; i++) {
      Node element = element(empty, depth);
      if (element != null) {
        parts.add(
            grid && element instanceof Container ? row((Container) element, columns) : element);
      }
    }
    return empty.with(parts);
  }

  private Node row(Container container, int length) {
    List<Node> parts = new ArrayList<>();
    for (int i = 0; i < Math.min(length, container.capacity()); i++) {
      parts.add(element(container, DEEPEST));
    }
    parts.removeIf(part -> part == null);
    return container.with(parts);
  }

  /** Null rather than a null element, which {@code List.of} refuses. */
  private Node element(Container container, int depth) {
    Node element = value(new Slot(container.element()), depth + 1);
    if (!container.type.is(Map.class)) {
      return Literal.isNull(element) ? null : element;
    }
    Node value = value(new Slot(container.mapped()), depth + 1);
    if (Literal.isNull(element) || Literal.isNull(value)) {
      return null;
    }
    return new Tuple(container.slot, Arrays.asList(element, value));
  }

  /** For a type as wide as {@code Object}, one that the code may expect. */
  private JavaType narrow(JavaType type) {
    if (type.raw == CharSequence.class) {
      return JavaType.of(typical || random.chance(85) ? String.class : StringBuilder.class);
    } else if (type.raw.getClassLoader() != null
        || ANYTHING.stream().noneMatch(type.raw::isAssignableFrom)) {
      return type;
    }
    List<Class<?>> fitting = new ArrayList<>(testedTypes);
    fitting.removeIf(each -> !type.raw.isAssignableFrom(each));
    // Code that casts its argument expects the class that it casts it to.
    Class<?> chosen =
        typical
            ? fitting.stream().filter(catalogue::isInProject).findFirst().orElse(fitting.get(0))
            : random.pick(fitting);
    return chosen == type.raw ? type : narrow(JavaType.of(chosen));
  }
}
