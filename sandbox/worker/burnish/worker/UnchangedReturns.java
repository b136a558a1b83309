package burnish.worker;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Finds mutants that return the very constant that the code returns anyway. PIT drops them only
 * where the constant stands right before the return, and a {@code finally} block, a resource or a
 * lock comes between the two.
 */
final class UnchangedReturns implements Opcodes {
  // What each of PIT's mutators returns. A method's type admits only one of a mutator's values.
  private static final Map<String, Set<String>> RETURNED =
      Map.of(
          "BooleanTrueReturnValsMutator", Set.of("1"),
          "BooleanFalseReturnValsMutator", Set.of("0"),
          "PrimitiveReturnsMutator", Set.of("0"),
          "NullReturnValsMutator", Set.of("null"),
          "EmptyObjectReturnValsMutator", Set.of("0", "empty"));
  private static final Set<String> EMPTY_FACTORIES =
      Set.of(
          "java/util/Collections.emptyList",
          "java/util/Collections.emptySet",
          "java/util/Collections.emptyMap",
          "java/util/List.of",
          "java/util/Set.of",
          "java/util/Map.of",
          "java/util/Optional.empty",
          "java/util/stream/Stream.empty");

  private final MethodNode method;
  private final Frame<SourceValue>[] frames;

  /** Follows a value through variables, back to the instructions that made it. */
  private static final class Origins extends SourceInterpreter {
    Origins() {
      super(ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstance, int local, Type type) {
      // With no origin at all, a parameter would vanish when it is merged with a constant.
      return new SourceValue(type.getSize(), new InsnNode(NOP));
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      boolean boxes =
          instruction instanceof MethodInsnNode call
              && call.desc.matches("\\([ZBCSIJFD]\\)Ljava/lang/(?!String)\\w+;")
              && call.owner.startsWith("java/lang/")
              && "valueOf".equals(call.name);
      return boxes
          ? new SourceValue(1, values.get(0).insns)
          : super.naryOperation(instruction, values);
    }
  }

  private UnchangedReturns(String owner, MethodNode method) throws AnalyzerException {
    this.method = method;
    frames = new Analyzer<>(new Origins()).analyze(owner, method);
  }

  /**
   * {@code mutator} is its simple name, and {@code places} are the instructions that it changes.
   */
  static boolean includes(
      String owner, MethodNode method, String mutator, List<AbstractInsnNode> places) {
    Set<String> returned = RETURNED.get(mutator);
    if (returned == null) {
      return false;
    }
    try {
      UnchangedReturns analysis = new UnchangedReturns(owner, method);
      return places.stream().allMatch(place -> analysis.returnsOnly(place, returned));
    } catch (AnalyzerException e) {
      throw new IllegalArgumentException("Cannot analyse " + owner + "." + method.name, e);
    }
  }

  private boolean returnsOnly(AbstractInsnNode place, Set<String> constants) {
    Frame<SourceValue> frame = frames[method.instructions.indexOf(place)];
    if (frame == null || frame.getStackSize() == 0) {
      return false;
    }
    Set<AbstractInsnNode> origins = frame.getStack(frame.getStackSize() - 1).insns;
    return !origins.isEmpty()
        && origins.stream().allMatch(one -> constants.contains(constant(one)));
  }

  private static String constant(AbstractInsnNode origin) {
    if (origin instanceof MethodInsnNode call) {
      boolean isEmpty = EMPTY_FACTORIES.contains(call.owner + "." + call.name);
      return isEmpty && call.desc.startsWith("()") ? "empty" : "other";
    } else if (origin instanceof FieldInsnNode field && "java/lang/Boolean".equals(field.owner)) {
      return "TRUE".equals(field.name) ? "1" : "0";
    } else if (origin instanceof LdcInsnNode text) {
      return "".equals(text.cst) ? "empty" : "other";
    }
    return switch (origin.getOpcode()) {
      case ICONST_0, LCONST_0, FCONST_0, DCONST_0 -> "0";
      case ICONST_1 -> "1";
      case ACONST_NULL -> "null";
      default -> "other";
    };
  }
}
