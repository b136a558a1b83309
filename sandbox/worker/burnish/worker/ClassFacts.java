package burnish.worker;

import burnish.common.ProbePlan;
import burnish.worker.messages.ReadFacts.Facts;
import burnish.worker.messages.ReadFacts.MethodFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What a class file's probes mean, and fingerprints that ignore line numbers and local names. */
final class ClassFacts implements Opcodes {
  private ClassFacts() {}

  static ClassNode read(ClassReader reader, int flags) {
    ClassNode type = new ClassNode();
    reader.accept(type, flags);
    return type;
  }

  static Facts of(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    List<MethodNode> withLines = read(reader, 0).methods;
    List<MethodNode> bare = read(reader, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES).methods;
    List<MethodFacts> methods = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < bare.size(); i++) {
      MethodNode method = withLines.get(i);
      ProbePlan plan = new ProbePlan(method);
      methods.add(
          new MethodFacts(
              method.name,
              method.desc,
              fingerprint(bare.get(i), plan),
              first,
              plan.size,
              lines(method, plan),
              branches(method, plan),
              effects(method, plan),
              calls(method)));
      first += plan.size;
    }
    return new Facts(shape(reader), (reader.getAccess() & ACC_ABSTRACT) != 0, methods);
  }

  /** All that reflection or linking can notice, apart from plain private methods. */
  private static String shape(ClassReader reader) {
    ClassNode type = read(reader, ClassReader.SKIP_CODE);
    type.methods.removeIf(
        method -> (method.access & ACC_PRIVATE) != 0 && method.visibleAnnotations == null);
    type.innerClasses.removeIf(inner -> !inner.name.equals(type.name));
    type.nestMembers = null;
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return Digest.of(writer.toByteArray());
  }

  /** Written into an empty class, so that the rest of the constant pool does not count. */
  private static String fingerprint(MethodNode method, ProbePlan plan) {
    // Other line breaks move the probes, and with them what a test's hits mean.
    StringBuilder probes = new StringBuilder();
    plan.sites.forEach(site -> probes.append(site.reach < 0 ? '0' : '1'));
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V1_8, 0, Digest.of(probes), null, null, null);
    method.accept(writer);
    return Digest.of(writer.toByteArray());
  }

  /** Pairs of a line and a probe on it. */
  private static List<List<Integer>> lines(MethodNode method, ProbePlan plan) {
    List<List<Integer>> lines = new ArrayList<>();
    for (ProbePlan.Site site : plan.sites) {
      if (site.reach >= 0 && site.line > 0 && isWritten(method)) {
        lines.add(List.of(site.line, site.reach));
      }
    }
    return lines;
  }

  /** One entry for each way out of a jump or a switch: its line, then the probes that show it. */
  private static List<List<Integer>> branches(MethodNode method, ProbePlan plan) {
    List<List<Integer>> ways = new ArrayList<>();
    for (ProbePlan.Site site : isWritten(method) ? plan.sites : List.<ProbePlan.Site>of()) {
      if (ProbePlan.isConditional(site.instruction)) {
        int alone = loneOutcome(site.instruction.getOpcode());
        int first = site.comparison;
        ways.add(List.of(site.line, first + alone));
        ways.add(List.of(site.line, first + (alone + 1) % 3, first + (alone + 2) % 3));
      } else if (site.instruction.getOpcode() != GOTO) {
        for (LabelNode target : ProbePlan.targetsOf(site.instruction)) {
          ways.add(List.of(site.line, plan.siteAt(target).block));
        }
      }
    }
    return ways;
  }

  /** The outcome of a comparison that a jump tells from the other two. */
  private static int loneOutcome(int opcode) {
    return switch (opcode) {
      case IFLT, IFGE, IF_ICMPLT, IF_ICMPGE -> ProbePlan.LESS;
      case IFGT, IFLE, IF_ICMPGT, IF_ICMPLE -> ProbePlan.GREATER;
      default -> ProbePlan.EQUAL;
    };
  }

  /** The probes of blocks that do more than compare, jump and compute on local values. */
  private static Set<Integer> effects(MethodNode method, ProbePlan plan) {
    Set<Integer> probes = new TreeSet<>();
    for (ProbePlan.Site site : plan.sites) {
      int opcode = site.instruction.getOpcode();
      boolean local = opcode <= ALOAD || (opcode >= ISTORE && opcode <= ASTORE);
      boolean divides = opcode >= IDIV && opcode <= DREM;
      boolean computes = opcode >= POP && opcode <= RETURN && !divides;
      boolean harmless = local || computes || opcode == IFNULL || opcode == IFNONNULL;
      if (!harmless || (method.access & ACC_SYNCHRONIZED) != 0) {
        probes.add(site.block);
      }
    }
    return probes;
  }

  private static boolean isWritten(MethodNode method) {
    // As for JaCoCo and PIT, an annotation of that name marks a tool's work, such as Lombok's.
    boolean isGenerated =
        method.invisibleAnnotations != null
            && method.invisibleAnnotations.stream().anyMatch(a -> a.desc.endsWith("Generated;"));
    return !isGenerated
        && ((method.access & ACC_SYNTHETIC) == 0 || method.name.startsWith("lambda$"));
  }

  private static Set<String> calls(MethodNode method) {
    Set<String> names = new TreeSet<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call) {
        names.add(call.name);
      } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
        for (Object argument : lambda.bsmArgs) {
          if (argument instanceof Handle handle) {
            names.add(handle.getName());
          }
        }
      }
    }
    return names;
  }
}
