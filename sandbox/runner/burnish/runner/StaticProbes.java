package burnish.runner;

import burnish.boot.StaticAccesses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Marks each use of a static field of the project, and of a system property. */
final class StaticProbes implements Opcodes {
  private static final String ACCESSES = "burnish/boot/StaticAccesses";
  private static final List<String> PROPERTY_CALLS =
      Arrays.asList(
          "java/lang/System.getProperty",
          "java/lang/System.setProperty",
          "java/lang/System.clearProperty",
          "java/lang/Boolean.getBoolean",
          "java/lang/Integer.getInteger");

  private final Predicate<String> isProjectClass;
  // As `package.Class.field`, by the number of their mark.
  private final List<String> fields = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  StaticProbes(Predicate<String> isProjectClass) {
    this.isProjectClass = isProjectClass;
  }

  /** {@code owner} is the internal name of the method's class. */
  synchronized void insert(String owner, MethodNode method) {
    InsnList code = method.instructions;
    boolean isInitialiser = "<clinit>".equals(method.name);
    for (AbstractInsnNode instruction : code.toArray()) {
      int opcode = instruction.getOpcode();
      if (opcode == GETSTATIC || opcode == PUTSTATIC) {
        FieldInsnNode field = (FieldInsnNode) instruction;
        String type = field.owner.replace('/', '.');
        boolean isInitialValue = isInitialiser && field.owner.equals(owner);
        // The compiler's own fields start with a dollar sign.
        if (!isInitialValue && !field.name.startsWith("$") && isProjectClass.test(type)) {
          code.insert(field, mark(type + "." + field.name));
        }
      } else if (opcode == INVOKESTATIC) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        if (PROPERTY_CALLS.contains(call.owner + "." + call.name)) {
          code.insertBefore(call, noteProperty(Type.getArgumentCount(call.desc)));
        }
      } else if (opcode == RETURN && isInitialiser) {
        code.insertBefore(instruction, new LdcInsnNode(Type.getObjectType(owner)));
        code.insertBefore(instruction, call("initialised", "(Ljava/lang/Class;)V"));
      }
    }
  }

  /** The fields that were used since the last call, as their users name them. */
  synchronized List<String> take() {
    List<String> used = new ArrayList<>();
    for (int number = 0; number < fields.size(); number++) {
      if (StaticAccesses.FIELDS[number] != 0) {
        StaticAccesses.FIELDS[number] = 0;
        used.add(fields.get(number));
      }
    }
    return used;
  }

  synchronized boolean nearlyFull() {
    return fields.size() > StaticAccesses.CAPACITY * 3 / 4;
  }

  private InsnList mark(String field) {
    if (numbers.putIfAbsent(field, fields.size()) == null) {
      fields.add(field);
    }
    InsnList code = new InsnList();
    code.add(new FieldInsnNode(GETSTATIC, ACCESSES, "FIELDS", "[B"));
    code.add(new LdcInsnNode(numbers.get(field)));
    code.add(new InsnNode(ICONST_1));
    code.add(new InsnNode(BASTORE));
    return code;
  }

  /** The name is the first of one or two arguments on the stack. */
  private static InsnList noteProperty(int arguments) {
    InsnList code = new InsnList();
    code.add(new InsnNode(arguments == 1 ? DUP : DUP2));
    if (arguments > 1) {
      code.add(new InsnNode(POP));
    }
    code.add(call("property", "(Ljava/lang/String;)V"));
    return code;
  }

  private static MethodInsnNode call(String name, String descriptor) {
    return new MethodInsnNode(INVOKESTATIC, ACCESSES, name, descriptor, false);
  }
}
