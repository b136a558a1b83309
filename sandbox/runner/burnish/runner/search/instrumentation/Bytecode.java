package burnish.runner.search.instrumentation;

import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Short forms for ASM's trees. */
public final class Bytecode implements Opcodes {
  private Bytecode() {}

  public static ClassNode read(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    return type;
  }

  public static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** The name of the top-level class, from a binary or an internal name. */
  public static String outermost(String className) {
    return className.replaceFirst("(?<=\\w)\\$.*", "");
  }

  static InsnList list(AbstractInsnNode... instructions) {
    InsnList list = new InsnList();
    Arrays.stream(instructions).forEach(list::add);
    return list;
  }

  static MethodInsnNode call(Class<?> owner, String name, String descriptor) {
    return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  static MethodInsnNode trace(String name, String descriptor) {
    return call(Trace.class, name, descriptor);
  }

  /** The instruction before this one, passing over labels, lines and frames. */
  public static AbstractInsnNode previous(AbstractInsnNode instruction) {
    AbstractInsnNode previous = instruction.getPrevious();
    while (previous != null && previous.getOpcode() < 0) {
      previous = previous.getPrevious();
    }
    return previous;
  }

  /** The number or string that an instruction pushes, or null. */
  public static Object constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
      return opcode - ICONST_0;
    } else if (opcode == BIPUSH || opcode == SIPUSH) {
      return ((IntInsnNode) instruction).operand;
    } else if (opcode == LDC) {
      Object value = ((LdcInsnNode) instruction).cst;
      return value instanceof Number || value instanceof String ? value : null;
    }
    return null;
  }
}
