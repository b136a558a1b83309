package burnish.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A class with mutants compiled in behind switches, so that going from one to the next loads
 * nothing. A mutant is a copy of its method's body within the method: no member is added.
 */
final class SwitchedClass implements Opcodes {
  // Of a method's code. The JVM allows 65,535 bytes, and probes need some.
  private static final int MOST_BYTES = 40_000;

  private final ClassNode type;
  private final Map<MethodNode, Integer> sizes = new HashMap<>();

  SwitchedClass(byte[] original) {
    type = read(original);
  }

  /** False if the method has no room for another copy. */
  boolean add(byte[] mutant, String name, String descriptor, int number) {
    MethodNode method = methodOf(type, name, descriptor);
    MethodNode copy = methodOf(read(mutant), name, descriptor);
    int size = sizes.computeIfAbsent(method, SwitchedClass::sizeOf) + sizeOf(copy);
    if (size > MOST_BYTES) {
      return false;
    }
    sizes.put(method, size);
    LabelNode start = new LabelNode();
    InsnList branch = new InsnList();
    branch.add(new IntInsnNode(SIPUSH, number));
    branch.add(
        new MethodInsnNode(INVOKESTATIC, "burnish/boot/MutantSwitches", "isOn", "(I)Z", false));
    branch.add(new JumpInsnNode(IFNE, start));
    method.instructions.insert(branch);
    method.instructions.add(start);
    method.instructions.add(frameAtEntry(method));
    // The copy may begin with a frame of its own, and two cannot share an instruction.
    method.instructions.add(new InsnNode(NOP));
    method.instructions.add(copy.instructions);
    method.tryCatchBlocks.addAll(copy.tryCatchBlocks);
    return true;
  }

  byte[] bytes() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private FrameNode frameAtEntry(MethodNode method) {
    List<Object> slots =
        new AnalyzerAdapter(type.name, method.access, method.name, method.desc, null).locals;
    // A long or a double fills two slots, and one place in a frame.
    List<Object> locals = new ArrayList<>(slots);
    locals.removeIf(TOP::equals);
    return new FrameNode(F_NEW, locals.size(), locals.toArray(), 0, null);
  }

  private static ClassNode read(byte[] classFile) {
    return ClassFacts.read(new ClassReader(classFile), ClassReader.EXPAND_FRAMES);
  }

  private static MethodNode methodOf(ClassNode type, String name, String descriptor) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findFirst()
        .orElseThrow();
  }

  private static int sizeOf(MethodNode method) {
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    method.instructions.accept(size);
    return size.getMaxSize();
  }
}
