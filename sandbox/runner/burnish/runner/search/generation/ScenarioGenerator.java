package burnish.runner.search.generation;

import burnish.runner.search.project.Creators;
import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.Stub;
import burnish.runner.search.scenarios.Tuple;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.Scalars;
import burnish.runner.search.values.SeededRandom;
import burnish.runner.search.values.Seeds;
import burnish.runner.search.values.Slot;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Makes scenarios and values at random. */
public final class ScenarioGenerator {
  /** The most calls on one object. */
  static final int MOST_STEPS = 8;

  private static final int DEEPEST = 4;
  private static final int OWN_CREATOR_BIAS = 4;
  private static final List<Class<?>> ANYTHING =
      Arrays.asList(String.class, Integer.class, Double.class, Boolean.class);

  final Scalars scalars;
  public final MockGenerator mocks;
  private final MemberCatalogue catalogue;
  private final Creators creators;
  private final Obstacles obstacles;
  private final SeededRandom random;
  private final List<Class<?>> testedTypes = new ArrayList<>();

  public ScenarioGenerator(MemberCatalogue catalogue, Seeds seeds, Obstacles obstacles) {
    this.catalogue = catalogue;
    this.obstacles = obstacles;
    random = catalogue.request.random;
    creators = new Creators(catalogue);
    scalars = new Scalars(random, seeds);
    mocks = new MockGenerator(catalogue, seeds, this);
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
      obstacles.cannotBuild(owner.raw);
      return null;
    }
    return new Scenario(subject, call(subject.type(), entry, 0));
  }

  /** A call with fresh arguments, and no receiver yet. */
  Call call(JavaType owner, Member member, int depth) {
    return new Call(
        new Slot(result(owner, member)), owner, member, false, arguments(owner, member, depth));
  }

  /** Now and then null. */
  Node argument(Slot slot, int depth) {
    boolean nullable = !slot.type.raw.isPrimitive();
    return nullable && random.chance(depth == 0 ? 4 : 2)
        ? new Literal(slot, null)
        : value(slot, depth);
  }

  /** Null only where nothing else can be had. */
  public Node value(Slot slot, int depth) {
    JavaType type = narrow(slot.type);
    if (Scalars.fits(type.boxed())) {
      return new Literal(slot, scalars.fresh(slot, type.boxed()));
    } else if (type.raw == Class.class) {
      return new Literal(slot, narrow(type.argument(Class.class, 0)).raw);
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
      return size <= MOST_STEPS ? step((Instance) node, depth) : null;
    } else if (node instanceof Mock) {
      return mocks.extraStub((Mock) node);
    }
    boolean takesAnswer =
        node instanceof Stub && !((Stub) node).throwing && size < Stub.MOST_ANSWERS;
    return takesAnswer ? value(node.slot, depth) : null;
  }

  /** Null if the type has no creator that can be used at this depth. */
  private Instance instance(Slot slot, JavaType type, int depth) {
    Call origin = origin(type, depth);
    if (origin == null) {
      return null;
    }
    Instance instance = new Instance(slot, Collections.singletonList(origin));
    List<Node> parts = new ArrayList<>(instance.parts);
    for (Field field : catalogue.injected(instance.type().raw)) {
      if (catalogue.isAccessible(field) || catalogue.request.comparing) {
        parts.add(call(instance.type(), field, depth));
      } else {
        obstacles.cannotInject(field);
      }
    }
    while (parts.size() <= MOST_STEPS && random.chance(depth < 2 ? 60 : 35)) {
      Node step = step(instance, depth);
      if (step == null) {
        break;
      }
      parts.add(step);
    }
    return instance.with(parts);
  }

  public Call origin(JavaType type, int depth) {
    List<Member> options = creators.of(type.raw);
    if (options.isEmpty()) {
      return null;
    }
    Member creator = random.pick(options);
    // Other classes' factories tend to do much more than a test needs.
    for (int i = 0;
        i < OWN_CREATOR_BIAS && !type.raw.isAssignableFrom(creator.getDeclaringClass());
        i++) {
      creator = random.pick(options);
    }
    Class<?> declaring = creator.getDeclaringClass();
    JavaType owner = declaring == type.raw ? type : JavaType.of(declaring);
    List<Node> parts = new ArrayList<>();
    if (Declarations.needsReceiver(creator)) {
      Instance receiver = depth < DEEPEST ? instance(new Slot(owner), owner, depth + 1) : null;
      if (receiver == null) {
        return null;
      }
      parts.add(receiver);
    }
    boolean chained = !parts.isEmpty();
    parts.addAll(arguments(owner, creator, depth));
    JavaType made = Creators.product(creator) == type.raw ? type : result(owner, creator);
    return new Call(new Slot(made), owner, creator, chained, parts);
  }

  private Node step(Instance instance, int depth) {
    List<Member> steps = catalogue.steps(instance.type().raw);
    // A constant outlives the test, which must leave it as it is.
    if (steps.isEmpty() || instance.origin().isConstant()) {
      return null;
    }
    return call(instance.type(), random.pick(steps), depth);
  }

  private List<Node> arguments(JavaType owner, Member member, int depth) {
    List<Node> arguments = new ArrayList<>();
    catalogue.slots(owner, member).forEach(slot -> arguments.add(argument(slot, depth)));
    return arguments;
  }

  private static JavaType result(JavaType owner, Member member) {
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
    int size = random.chance(8) ? random.between(6, 12) : random.below(depth == 0 ? 6 : 4);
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
    Node value = value(new Slot(container.type.argument(Map.class, 1)), depth + 1);
    if (Literal.isNull(element) || Literal.isNull(value)) {
      return null;
    }
    return new Tuple(container.slot, Arrays.asList(element, value));
  }

  /** For a type as wide as {@code Object}, one that the code may expect. */
  private JavaType narrow(JavaType type) {
    if (type.raw == CharSequence.class) {
      return JavaType.of(String.class);
    } else if (type.raw.getClassLoader() != null
        || ANYTHING.stream().noneMatch(type.raw::isAssignableFrom)) {
      return type;
    }
    List<Class<?>> fitting = new ArrayList<>(testedTypes);
    fitting.removeIf(each -> !type.raw.isAssignableFrom(each));
    Class<?> chosen = random.pick(fitting);
    return chosen == type.raw ? type : narrow(JavaType.of(chosen));
  }
}
