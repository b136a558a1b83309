package burnish.runner.search.generation;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.JdkValues;
import burnish.runner.search.values.Scalars;
import burnish.runner.search.values.Slot;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The calls that tests make of the main code, as scenarios. What is not known of one is made up.
 */
public final class CarvedCalls {
  private static final int LONGEST_TEXT = 500;
  // A library's code has no guards, so only these of its methods are called.
  private static final List<String> HARMLESS =
      Arrays.asList("get", "size", "iterator", "next", "toString");

  /** Without those that a later one has in its set-up. */
  public final Set<Scenario> scenarios = new LinkedHashSet<>();

  /** The project's objects on which the tests make calls. */
  public final Set<Instance> objects = new LinkedHashSet<>();

  private final MemberCatalogue catalogue;
  private final ScenarioGenerator generator;
  private final Set<String> mainClasses;
  private final Map<String, Optional<Member>> members = new HashMap<>();

  CarvedCalls(MemberCatalogue catalogue, ScenarioGenerator generator) {
    this.catalogue = catalogue;
    this.generator = generator;
    mainClasses = new HashSet<>(catalogue.project.mainClasses());
  }

  TestValue literal(String className) {
    Class<?> type = catalogue.load(className);
    return TestValue.of(isNameable(type) ? type : null);
  }

  TestValue constant(FieldInsnNode read) {
    TestValue value = new TestValue();
    Member field = member(read.owner, read.name, "");
    if (field != null && isMain(field)) {
      keep(value, call(JavaType.of(field.getDeclaringClass()), field, Collections.emptyList()));
    }
    return value;
  }

  void construct(TestValue made, MethodInsnNode insn, List<TestValue> arguments) {
    Member constructor = member(insn.owner, insn.name, insn.desc);
    Class<?> type = constructor == null ? null : constructor.getDeclaringClass();
    if (type != null && isMain(constructor) && !generator.wiring.isComponent(type)) {
      made.source = new Scenario(null, call(JavaType.of(type), constructor, arguments));
      scenarios.add(made.source);
      keep(made, made.source.act);
    } else if (type != null && JdkValues.constructors(type).contains(constructor)) {
      keep(made, call(JavaType.of(type), constructor, arguments));
    }
  }

  /** {@code receiver} is null for a static method. A call whose result is unused is a step. */
  TestValue invoke(
      TestValue receiver, MethodInsnNode insn, List<TestValue> arguments, boolean isUnused) {
    TestValue result = new TestValue();
    Method method = (Method) member(insn.owner, insn.name, insn.desc);
    Instance subject = receiver == null ? null : receiver.object;
    if (method == null || "hashCode".equals(insn.name)) {
      return result;
    } else if (receiver != null && !canTake(subject, method)) {
      return result;
    } else if (!isMain(method) && (subject == null || !HARMLESS.contains(insn.name))) {
      return result;
    }
    JavaType owner = subject == null ? JavaType.of(method.getDeclaringClass()) : subject.type();
    Call call = call(owner, method, arguments);
    result.source = new Scenario(subject, call);
    scenarios.add(result.source);
    if (subject != null) {
      scenarios.remove(receiver.source);
      if (mainClasses.contains(owner.raw.getName())) {
        objects.add(subject);
      }
      boolean isFluent = catalogue.project.returnsThis(method);
      if ((isUnused || isFluent) && !subject.origin().isConstant()) {
        receiver.take((Call) call.copy());
        return isFluent ? receiver : result;
      }
    }
    if (method.getTypeParameters().length == 0) {
      keep(result, subject == null ? call : call.on(subject));
      result.giver = receiver;
    }
    return result;
  }

  private static boolean canTake(Instance subject, Method method) {
    return subject != null && subject.type().is(method.getDeclaringClass());
  }

  private void keep(TestValue value, Call origin) {
    if (!origin.slot.type.raw.isPrimitive() && isNameable(origin.slot.type.raw)) {
      value.becomeResultOf(origin);
    }
  }

  private Call call(JavaType owner, Member member, List<TestValue> arguments) {
    List<Node> parts = new ArrayList<>();
    for (Slot slot : catalogue.slots(owner, member)) {
      parts.add(node(slot, arguments.get(parts.size())));
    }
    return new Call(new Slot(ScenarioGenerator.result(owner, member)), owner, member, false, parts);
  }

  private Node node(Slot slot, TestValue value) {
    JavaType type = slot.type;
    Object constant = converted(value.constant, type);
    if (constant != null || value.isNull) {
      return new Literal(slot, constant);
    } else if (value.elements != null && type.raw.isArray()) {
      Container array = new Container(slot, type, Collections.emptyList());
      List<Node> parts = new ArrayList<>();
      Arrays.stream(value.elements)
          .forEach(each -> parts.add(node(new Slot(array.element()), each)));
      return array.with(parts);
    } else if (value.object != null
        && (type.isGeneric()
            ? type.equals(value.object.type())
            : value.object.type().is(type.raw))) {
      return value.object;
    }
    return generator.typically(() -> generator.value(slot, 1));
  }

  /** Null unless it can stand for that type. The JVM has no booleans or characters. */
  private static Object converted(Object constant, JavaType type) {
    if (constant instanceof Integer && type.boxed() == Boolean.class) {
      return (Integer) constant != 0;
    } else if (constant instanceof Integer && type.boxed() == Character.class) {
      return (char) (int) (Integer) constant;
    } else if (constant instanceof String && ((String) constant).length() > LONGEST_TEXT) {
      return null;
    }
    return Scalars.convert(constant, type.boxed());
  }

  private boolean isMain(Member member) {
    return mainClasses.contains(member.getDeclaringClass().getName());
  }

  private boolean isNameable(Class<?> type) {
    return type != null
        && catalogue.isAccessible(type)
        && (!catalogue.isInProject(type) || mainClasses.contains(type.getName()));
  }

  /** Null unless the search may use it. A field has no descriptor. */
  private Member member(String owner, String name, String descriptor) {
    String signature = "." + name + descriptor;
    return members
        .computeIfAbsent(owner + signature, key -> find(catalogue.load(owner), name, signature))
        .orElse(null);
  }

  private Optional<Member> find(Class<?> type, String name, String signature) {
    List<Member> all = new ArrayList<>();
    if (isNameable(type)) {
      all.addAll(catalogue.constructors(type));
      all.addAll(Arrays.asList(type.getDeclaredMethods()));
      all.addAll(Arrays.asList(type.getMethods()));
      all.addAll(Arrays.asList(type.getFields()));
    }
    return all.stream()
        .filter(each -> each instanceof Constructor || each.getName().equals(name))
        .filter(each -> MemberCatalogue.key(each).endsWith(signature))
        .filter(each -> !(each instanceof Executable && Declarations.needsOuter(each)))
        .filter(catalogue::isAccessible)
        .findFirst();
  }
}
