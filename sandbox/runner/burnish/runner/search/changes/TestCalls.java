package burnish.runner.search.changes;

import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.values.Seeds;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * How the project's tests get to a change: the methods that they call, and the literals that they
 * pass. Code deep in a parser is reached by a real document far sooner than by a made-up one.
 */
public final class TestCalls implements Opcodes {
  private static final int MOST_ENTRIES = 3;
  // A call in a test that came with the change counts as this many.
  private static final int CHANGED_WEIGHT = 1000;
  private static final int LONGEST_HINT = 24;
  private static final int FAR = 100;

  /** A method of a test class. */
  public static final class Test {
    public final ClassNode type;
    public final MethodNode method;

    /** In calls from the change. Those that came with it are nearest. */
    final int distance;

    Test(ClassNode type, MethodNode method, int distance) {
      this.type = type;
      this.method = method;
      this.distance = distance;
    }
  }

  public final List<Test> nearestFirst = new ArrayList<>();

  /** By the {@link Seeds#key} of a parameter, what tests pass for it. The likeliest come first. */
  public final Map<String, List<Object>> arguments = new TreeMap<>();

  /** The literals of the test methods that the change adds or edits. */
  public final Set<Object> changedLiterals = new LinkedHashSet<>();

  /** The short strings in the changed code. Those that came or went are first. */
  public final List<String> hints = new ArrayList<>();

  private final Version version;
  private final Map<String, Integer> distances;

  /** By method, how often tests call it with a literal. */
  private final Map<String, Integer> counts = new TreeMap<>();

  /** By parameter and literal, how near the nearest test that passes it comes to the change. */
  private final Map<String, Map<Object, Integer>> passed = new HashMap<>();

  TestCalls(
      Collection<String> testClasses,
      Collection<byte[]> changedTests,
      References references,
      List<ChangedMember> members,
      Set<String> changedMethods) {
    version = references.version;
    distances = references.distancesTo(changedMethods);
    for (byte[] bytes : changedTests) {
      ClassNode type = Bytecode.read(bytes);
      for (MethodNode method : type.methods) {
        MethodNode old = Version.method(version.type(type.name), method.name, method.desc);
        if (old == null || !literals(old).equals(literals(method))) {
          changedLiterals.addAll(literals(method));
          read(type, method, CHANGED_WEIGHT);
        }
      }
    }
    for (String name : testClasses) {
      ClassNode type = version.type(name.replace('.', '/'));
      if (type != null) {
        type.methods.forEach(method -> read(type, method, 1));
      }
    }
    nearestFirst.sort(Comparator.comparingInt(test -> test.distance));
    counts.keySet().removeIf(key -> testClasses.contains(ChangedMember.classOf(key)));
    Set<Object> strings = new LinkedHashSet<>();
    members.forEach(member -> strings.addAll(member.changedStrings));
    changedMethods.forEach(key -> strings.addAll(literals(version.method(key))));
    for (Object each : strings) {
      if (each instanceof String && !"".equals(each) && ((String) each).length() <= LONGEST_HINT) {
        hints.add((String) each);
      }
    }
    passed.forEach((key, values) -> arguments.put(key, likeliestFirst(values)));
  }

  /** The keys of the methods that lead to the change, and that tests call most with a literal. */
  List<String> entries() {
    return counts.keySet().stream()
        .filter(distances::containsKey)
        .sorted(Comparator.comparingInt(key -> -counts.get(key)))
        .limit(MOST_ENTRIES)
        .collect(Collectors.toList());
  }

  private List<Object> likeliestFirst(Map<Object, Integer> nearness) {
    List<Object> sorted = new ArrayList<>(nearness.keySet());
    sorted.sort(
        Comparator.<Object, Boolean>comparing(value -> !changedLiterals.contains(value))
            .thenComparingInt(nearness::get)
            .thenComparingInt(value -> value.toString().length()));
    return sorted;
  }

  private void read(ClassNode type, MethodNode method, int weight) {
    int nearest = FAR;
    for (AbstractInsnNode node : method.instructions) {
      for (String key : callees(node)) {
        nearest = Math.min(nearest, distances.getOrDefault(key, FAR));
      }
    }
    if (method.visibleAnnotations != null || method.name.startsWith("test")) {
      nearestFirst.add(new Test(type, method, weight == CHANGED_WEIGHT ? -1 : nearest));
    }
    Map<Integer, Object> locals = new HashMap<>();
    for (AbstractInsnNode node : method.instructions) {
      if (node.getOpcode() >= ISTORE && node.getOpcode() <= ASTORE) {
        locals.put(((VarInsnNode) node).var, valueOf(Bytecode.previous(node), locals));
      }
      for (String key : callees(node)) {
        if (readArguments((MethodInsnNode) node, locals, nearest)) {
          counts.merge(key, weight, Integer::sum);
        }
      }
    }
  }

  private List<String> callees(AbstractInsnNode node) {
    if (!(node instanceof MethodInsnNode)) {
      return Collections.emptyList();
    }
    MethodInsnNode call = (MethodInsnNode) node;
    return version.declarations(call.owner, call.name, call.desc);
  }

  /** Back from the last, for as long as each is one instruction. Whether one was a literal. */
  private boolean readArguments(MethodInsnNode call, Map<Integer, Object> locals, int distance) {
    boolean found = false;
    AbstractInsnNode source = Bytecode.previous(call);
    for (int i = Type.getArgumentTypes(call.desc).length - 1; i >= 0 && source != null; i--) {
      Object value = valueOf(source, locals);
      if (value != null) {
        String key = Seeds.key(call.name, call.desc, i);
        passed
            .computeIfAbsent(key, absent -> new LinkedHashMap<>())
            .merge(value, distance, Math::min);
        found = true;
      } else if (!isLoad(source) && !isValueByItself(source)) {
        break;
      }
      source = Bytecode.previous(source);
    }
    return found;
  }

  private static boolean isValueByItself(AbstractInsnNode node) {
    boolean isFactory =
        node.getOpcode() == INVOKESTATIC && ((MethodInsnNode) node).desc.startsWith("()");
    return isFactory || node.getOpcode() == GETSTATIC || node.getOpcode() == ACONST_NULL;
  }

  private static Object valueOf(AbstractInsnNode node, Map<Integer, Object> locals) {
    if (node == null) {
      return null;
    }
    return isLoad(node) ? locals.get(((VarInsnNode) node).var) : literal(node);
  }

  private static boolean isLoad(AbstractInsnNode node) {
    return node.getOpcode() >= ILOAD && node.getOpcode() <= ALOAD;
  }

  private static Object literal(AbstractInsnNode node) {
    Object constant = Bytecode.constant(node);
    return constant instanceof String || constant instanceof Number ? constant : null;
  }

  private static List<Object> literals(MethodNode method) {
    List<Object> literals = new ArrayList<>();
    method.instructions.forEach(node -> literals.add(literal(node)));
    literals.removeIf(each -> each == null);
    return literals;
  }
}
