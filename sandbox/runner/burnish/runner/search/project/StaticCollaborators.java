package burnish.runner.search.project;

import burnish.runner.search.instrumentation.Bytecode;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells the static calls that are made for an effect elsewhere, as {@code Audit.record(id)} is,
 * from those of helpers. What a helper does shows anyway, and a clean-up is free to use another.
 */
public final class StaticCollaborators implements BiPredicate<String, MethodInsnNode>, Opcodes {
  private static final Pattern NO_COLLABORATOR =
      Pattern.compile(
          "(javax?|burnish|kotlin)/.*|.*/(Preconditions|Validate|Verify|Assert\\w*|Checks?)");
  private static final Pattern FILLS_ARGUMENT =
      Pattern.compile(".*(\\[|Ljava/(util/\\w*(List|Set|Map|Collection)|lang/StringBu\\w+);).*");
  private static final Pattern TAKES_VALUES = Pattern.compile("\\((\\w|Ljava/lang/String;)*\\)V");

  private final ProjectCode project;
  private final Predicate<String> isInEachVersion;

  /** {@code isInEachVersion} is given the key of one of the project's methods. */
  public StaticCollaborators(ProjectCode project, Predicate<String> isInEachVersion) {
    this.project = project;
    this.isInEachVersion = isInEachVersion;
  }

  @Override
  public boolean test(String caller, MethodInsnNode call) {
    if (!call.desc.endsWith(")V")
        || Bytecode.outermost(caller).equals(Bytecode.outermost(call.owner))
        || NO_COLLABORATOR.matcher(call.owner).matches()) {
      return false;
    } else if (isLibrary(call.owner)) {
      return !FILLS_ARGUMENT.matcher(call.desc).matches();
    } else if (!isInEachVersion.test(call.owner + "." + call.name + call.desc)) {
      return false;
    }
    MethodNode code = project.code(call.owner.replace('/', '.'), call.name, call.desc);
    boolean isPlaceholder = TAKES_VALUES.matcher(call.desc).matches() && isEmpty(code);
    return isPlaceholder || hasEffect(call, new HashSet<>());
  }

  /** On static state or the standard streams, in the code of its own class. */
  private boolean hasEffect(MethodInsnNode call, Set<MethodNode> seen) {
    MethodNode code = project.code(call.owner.replace('/', '.'), call.name, call.desc);
    if (code == null || !seen.add(code)) {
      return false;
    }
    boolean fillsArgument =
        FILLS_ARGUMENT.matcher(call.desc.replace("[Ljava/lang/Object;", "")).matches();
    for (AbstractInsnNode node : code.instructions) {
      if (node.getOpcode() == PUTSTATIC) {
        return true;
      } else if (node.getOpcode() == GETSTATIC && !fillsArgument) {
        FieldInsnNode field = (FieldInsnNode) node;
        if (field.desc.startsWith("L")
            && !field.desc.matches("Ljava/(lang/String|math/.*|util/regex/.*);")
            && (field.owner.equals(call.owner) || "java/lang/System".equals(field.owner))) {
          return true;
        }
      } else if (node instanceof MethodInsnNode
          && ((MethodInsnNode) node).owner.equals(call.owner)
          && hasEffect((MethodInsnNode) node, seen)) {
        return true;
      }
    }
    return false;
  }

  private boolean isLibrary(String owner) {
    return project.session.dependencies().getResource(owner + ".class") != null
        && !project.has(owner.replace('/', '.'));
  }

  private static boolean isEmpty(MethodNode code) {
    for (AbstractInsnNode node : code.instructions) {
      if (node.getOpcode() >= 0 && node.getOpcode() != RETURN) {
        return false;
      }
    }
    return true;
  }
}
