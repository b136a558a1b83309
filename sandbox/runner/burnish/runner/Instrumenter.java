package burnish.runner;

import burnish.common.ProbePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts probes and step counting into a class. It adds no member, so reflection sees no change. With
 * entry probes alone, a method's probe is its index in the class file.
 */
final class Instrumenter implements Opcodes {
  private static final String PROBES = "burnish/boot/Probes";

  private final byte[] original;
  private final boolean allProbes;
  private final StaticProbes staticProbes;
  // Methods that would grow past the JVM's limit, and keep only their entry probe.
  private final Set<String> tooLarge = new HashSet<>();
  private final List<Integer> methodOfProbe = new ArrayList<>();

  Instrumenter(byte[] original, boolean allProbes, StaticProbes staticProbes) {
    this.staticProbes = staticProbes;
    this.original = original.clone();
    this.allProbes = allProbes;
  }

  int probeCount() {
    return methodOfProbe.size();
  }

  /** For each probe, the index of its method in the class file. */
  int[] methods() {
    return methodOfProbe.stream().mapToInt(Integer::intValue).toArray();
  }

  byte[] instrument(int firstProbe) {
    ClassReader reader = new ClassReader(original);
    ClassNode type = new ClassNode();
    reader.accept(type, 0);
    methodOfProbe.clear();
    for (int index = 0; index < type.methods.size(); index++) {
      MethodNode method = type.methods.get(index);
      int first = firstProbe + probeCount();
      ProbePlan plan = allProbes ? new ProbePlan(method) : null;
      methodOfProbe.addAll(Collections.nCopies(allProbes ? plan.size : 1, index));
      if (method.instructions.size() > 0) {
        instrument(type.name, method, plan, first);
      }
    }
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    try {
      type.accept(writer);
      return writer.toByteArray();
    } catch (MethodTooLargeException e) {
      boolean retry = tooLarge.add(e.getMethodName() + e.getDescriptor());
      return retry ? instrument(firstProbe) : original.clone();
    }
  }

  private void instrument(String owner, MethodNode method, ProbePlan plan, int first) {
    if (!tooLarge.contains(method.name + method.desc)) {
      countTurns(method.instructions);
      if (plan != null) {
        plan.sites.forEach(site -> probe(method.instructions, site, first));
      }
      staticProbes.insert(owner, method);
    }
    // With a step in its constructor, a test that is cancelled ends before its set-up. That would
    // also stop a context halfway, which is worth more than the wait for it.
    boolean canCancel = "<init>".equals(method.name) && !SpringContexts.ARE_ON_CLASSPATH;
    if (callsItself(method) || canCancel) {
      method.instructions.insert(call("step"));
    }
    method.instructions.insert(hit(first));
    if ("<clinit>".equals(method.name)) {
      bracketInitialiser(method);
    }
  }

  private static boolean callsItself(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        if (call.name.equals(method.name) && call.desc.equals(method.desc)) {
          return true;
        }
      }
    }
    return false;
  }

  private static InsnList hit(int probe) {
    InsnList code = new InsnList();
    code.add(new FieldInsnNode(GETSTATIC, PROBES, "SEEN", "[B"));
    code.add(new LdcInsnNode(probe));
    code.add(new InsnNode(ICONST_1));
    code.add(new InsnNode(BASTORE));
    return code;
  }

  private static void countTurns(InsnList code) {
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof LabelNode) {
        passed.add((LabelNode) instruction);
      } else if (instruction instanceof JumpInsnNode
          && passed.contains(((JumpInsnNode) instruction).label)) {
        code.insertBefore(instruction, call("step"));
      }
    }
  }

  private static void probe(InsnList code, ProbePlan.Site site, int first) {
    if (site.reach > 0) {
      site.insertHit(code, hit(first + site.reach));
    }
    if (site.comparison >= 0) {
      site.insertComparison(code, PROBES, first + site.comparison);
    }
  }

  private static void bracketInitialiser(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction.getOpcode() == RETURN) {
        code.insertBefore(instruction, call("leaveInitialiser"));
      }
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    code.insert(start);
    code.insert(call("enterInitialiser"));
    code.add(handler);
    code.add(new FrameNode(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
    code.add(call("leaveInitialiser"));
    code.add(new InsnNode(ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  private static MethodInsnNode call(String name) {
    return new MethodInsnNode(INVOKESTATIC, PROBES, name, "()V", false);
  }
}
