package burnish.runner.search.scenarios;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.values.JavaType;
import burnish.runner.search.values.Slot;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The use of a constructor, a method or a field. Its parts are the arguments. A static field is
 * read, and any other is assigned. A getter that is given an element adds it to its collection.
 */
public final class Call extends Node {
  private static final String SPRING_SETTER = "org.springframework.test.util.ReflectionTestUtils";

  public final JavaType owner;
  public final Member member;

  /** Whether the first part is the receiver, as for a builder's last call, or the outer object. */
  private final boolean chained;

  /** The slot has the type of the result. */
  public Call(Slot slot, JavaType owner, Member member, boolean chained, List<Node> parts) {
    super(slot, parts);
    this.owner = owner;
    this.member = member;
    this.chained = chained;
  }

  /** The same call, with its receiver as its first part. */
  public Call on(Node receiver) {
    List<Node> all = new ArrayList<>(parts);
    all.add(0, receiver);
    return new Call(slot, owner, member, true, all);
  }

  /**
   * The scenario that ends with this call of a method on {@code subject}, or on its own receiver.
   */
  Scenario asLast(Instance subject) {
    if (!(member instanceof Method)) {
      return null;
    } else if (!chained) {
      return new Scenario(subject, this);
    }
    Call last = new Call(slot, owner, member, false, parts.subList(1, parts.size()));
    boolean standsAlone = subject == null && parts.get(0) instanceof Instance;
    return standsAlone ? new Scenario((Instance) parts.get(0), last) : null;
  }

  /** The class in whose package it has to be written. Null if it can stand anywhere. */
  public Class<?> confinedTo() {
    if (member instanceof Field && !isConstant()) {
      return null;
    } else if (!Modifier.isPublic(member.getModifiers())) {
      return member.getDeclaringClass();
    }
    return Modifier.isPublic(owner.raw.getModifiers()) ? null : owner.raw;
  }

  /** Whether, as a step, it is a call on the object itself, and not on what that gives. */
  boolean isDirect() {
    return !chained;
  }

  void applyAsStep(ScenarioRun run, Object object) throws ReflectiveOperationException {
    Object outer = run.receiver;
    run.receiver = object;
    if (chained) {
      build(run);
    } else {
      apply(run, object, run.values(parts));
    }
    run.receiver = outer;
  }

  String writeAsStep(ScenarioScript script, String variable) {
    String outer = script.receiver;
    script.receiver = variable;
    String text = chained ? write(script) : write(script, variable);
    script.receiver = outer;
    return text;
  }

  public boolean isConstant() {
    return member instanceof Field && !Declarations.needsReceiver(member);
  }

  /** Whether its one part is an element for the collection that a getter returns. */
  private boolean adds() {
    return !chained
        && member instanceof Method
        && ((Method) member).getParameterCount() < parts.size();
  }

  @Override
  Node with(List<Node> newParts) {
    return new Call(slot, owner, member, chained, newParts);
  }

  @Override
  public boolean isValue() {
    return false;
  }

  @Override
  Object build(ScenarioRun run) throws ReflectiveOperationException {
    Object[] values = run.values(parts);
    return chained
        ? apply(run, values[0], Arrays.copyOfRange(values, 1, values.length))
        : apply(run, null, values);
  }

  @SuppressWarnings("unchecked")
  public Object apply(ScenarioRun run, Object receiver, Object... arguments)
      throws ReflectiveOperationException {
    Member own = run.enter(member);
    if (own instanceof Constructor) {
      Object[] all =
          chained
              ? Stream.concat(Stream.of(receiver), Arrays.stream(arguments)).toArray()
              : arguments;
      return ((Constructor<?>) own).newInstance(all);
    } else if (adds()) {
      return ((Collection<Object>) ((Method) own).invoke(receiver)).add(arguments[0]);
    } else if (own instanceof Method) {
      return ((Method) own).invoke(receiver, arguments);
    } else if (isConstant()) {
      return ((Field) own).get(null);
    }
    ((Field) own).set(receiver, arguments[0]);
    return null;
  }

  @Override
  public String write(ScenarioScript script) {
    return write(script, chained ? script.expression(parts.get(0)) : JavaSource.name(owner.raw));
  }

  public String write(ScenarioScript script, String receiver) {
    if (member instanceof Field) {
      return isConstant() ? receiver + "." + member.getName() : assignment(script, receiver);
    }
    script.uses((Executable) member);
    if (adds()) {
      return receiver + "." + member.getName() + "().add(" + script.expression(parts.get(0)) + ")";
    }
    String arguments = JavaSource.arguments(arguments(script));
    if (member instanceof Constructor) {
      String creation =
          chained
              ? receiver + ".new " + owner.raw.getSimpleName()
              : "new " + JavaSource.name(owner.raw);
      return creation + (owner.isGeneric() ? "<>" : "") + arguments;
    }
    return receiver + "." + member.getName() + arguments;
  }

  /** A field that a framework injects may be one that only reflection can set. */
  private String assignment(ScenarioScript script, String receiver) {
    String value = script.expression(parts.get(0));
    Class<?> declaring = member.getDeclaringClass();
    boolean isVisible =
        Modifier.isPublic(member.getModifiers())
            || (!Modifier.isPrivate(member.getModifiers())
                && Objects.equals(declaring.getPackage(), owner.raw.getPackage()));
    if (isVisible) {
      return receiver + "." + member.getName() + " = " + value;
    }
    String name = JavaSource.literal(member.getName());
    if (declaring.getClassLoader().getResource(SPRING_SETTER.replace('.', '/') + ".class")
        != null) {
      return "«" + SPRING_SETTER + "».setField(" + receiver + ", " + name + ", " + value + ")";
    }
    script.throwsChecked = true;
    String field =
        script.declare(
            "«java.lang.reflect.Field»",
            member.getName() + "Field",
            JavaSource.name(declaring) + ".class.getDeclaredField(" + name + ")");
    script.add(field + ".setAccessible(true)");
    return field + ".set(" + receiver + ", " + value + ")";
  }

  private List<String> arguments(ScenarioScript script) {
    Executable executable = (Executable) member;
    Class<?>[] declared = executable.getParameterTypes();
    List<String> arguments = new ArrayList<>();
    int outer = Declarations.needsOuter(member) ? 1 : 0;
    for (int i = outer; i < declared.length; i++) {
      Node part = parts.get(chained ? i + 1 - outer : i);
      boolean spreads = executable.isVarArgs() && i == declared.length - 1;
      if (spreads && part instanceof Container && !script.needsVariable(part) && !isOverloaded()) {
        arguments.addAll(script.expressions(part.parts));
        break;
      }
      String argument = script.expression(part);
      if (isAmbiguous(part, i) || (spreads && "null".equals(argument))) {
        String operand = argument.startsWith("-") ? "(" + argument + ")" : argument;
        argument = "(" + part.slot.type.source() + ") " + operand;
      }
      arguments.add(argument);
    }
    return arguments;
  }

  private boolean isOverloaded() {
    return !namesakes(owner.raw, (Executable) member).isEmpty();
  }

  /** Whether another overload might take the argument as it is written. */
  private boolean isAmbiguous(Node argument, int index) {
    Class<?> declared = ((Executable) member).getParameterTypes()[index];
    Class<?> written = writtenType(argument);
    for (Executable other : overloads(owner.raw, (Executable) member)) {
      Class<?> rival = other.getParameterTypes()[index];
      boolean takesIt =
          written == null
              ? !rival.isPrimitive()
              : JavaType.of(rival).boxed().isAssignableFrom(written)
                  && !rival.isAssignableFrom(declared);
      if (rival != declared && !declared.isPrimitive() && takesIt) {
        return true;
      }
    }
    return false;
  }

  private static Class<?> writtenType(Node argument) {
    if (argument instanceof Literal) {
      Object value = ((Literal) argument).value;
      return value == null ? null : value.getClass();
    }
    return argument instanceof Instance ? ((Instance) argument).type().raw : argument.slot.type.raw;
  }

  /** The other members of that name with as many parameters. */
  static List<Executable> overloads(Class<?> owner, Executable member) {
    List<Executable> others = namesakes(owner, member);
    others.removeIf(other -> other.getParameterCount() != member.getParameterCount());
    return others;
  }

  private static List<Executable> namesakes(Class<?> owner, Executable member) {
    List<Executable> others = new ArrayList<>(Arrays.asList(owner.getDeclaredConstructors()));
    others.addAll(Arrays.asList(owner.getMethods()));
    others.addAll(Arrays.asList(owner.getDeclaredMethods()));
    others.removeIf(
        other ->
            other.equals(member)
                || other.isSynthetic()
                || !other.getName().equals(member.getName()));
    return others;
  }
}
