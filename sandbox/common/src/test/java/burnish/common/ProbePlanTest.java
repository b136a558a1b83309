package burnish.common;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Label;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

class ProbePlanTest {
  private final MethodNode method = new MethodNode(0, "f", "()V", null, null);

  @Test
  void straightCodeOnOneLineHasOnlyItsEntryProbe() {
    line(1);
    code(ICONST_0, POP, RETURN);

    ProbePlan plan = new ProbePlan(method);

    assertEquals(List.of(0, -1, -1), each(plan, site -> site.reach));
    assertEquals(1, plan.size);
  }

  @Test
  void aNewLineHasAProbeAndStaysInItsBlock() {
    line(7);
    code(NOP);
    line(8);
    code(NOP, RETURN);

    ProbePlan plan = new ProbePlan(method);

    assertEquals(List.of(0, 1, -1), each(plan, site -> site.reach));
    assertEquals(List.of(0, 0, 0), each(plan, site -> site.block));
    assertEquals(List.of(7, 8, 8), each(plan, site -> site.line));
  }

  @Test
  void aCallEndsItsBlockSinceItMayThrow() {
    method.visitMethodInsn(INVOKESTATIC, "Other", "run", "()V", false);
    code(NOP, RETURN);

    assertEquals(List.of(0, 1, 1), each(new ProbePlan(method), site -> site.block));
  }

  @Test
  void aConditionalJumpHasThreeProbesAndBothWaysStartABlock() {
    Label end = new Label();
    code(ICONST_0);
    method.visitJumpInsn(IFEQ, end);
    code(NOP);
    method.visitLabel(end);
    code(RETURN);

    ProbePlan plan = new ProbePlan(method);

    assertEquals(List.of(-1, 1, -1, -1), each(plan, site -> site.comparison));
    assertEquals(List.of(0, -1, 4, 5), each(plan, site -> site.reach));
    assertEquals(6, plan.size);
    assertEquals(5, plan.siteAt(((JumpInsnNode) method.instructions.get(1)).label).block);
  }

  @Test
  void aReturnedIntIsComparedAndAGotoIsNot() {
    Label next = new Label();
    method.visitJumpInsn(GOTO, next);
    method.visitLabel(next);
    code(ICONST_0, IRETURN);

    assertEquals(List.of(-1, -1, 2), each(new ProbePlan(method), site -> site.comparison));
  }

  @Test
  void aHandlerStartsABlockAndOtherLabelsDoNot() {
    Label start = new Label();
    Label handler = new Label();
    method.visitTryCatchBlock(start, handler, handler, null);
    code(NOP);
    method.visitLabel(start);
    code(RETURN);
    method.visitLabel(handler);
    code(ATHROW);

    assertEquals(List.of(0, -1, 1), each(new ProbePlan(method), site -> site.reach));
  }

  @Test
  void aSwitchLeadsToEachLabelOnceAndToItsDefault() {
    LabelNode shared = new LabelNode();
    LabelNode otherwise = new LabelNode();
    LabelNode[] cases = {shared, shared};

    for (AbstractInsnNode choice :
        List.of(
            new TableSwitchInsnNode(1, 2, otherwise, cases),
            new LookupSwitchInsnNode(otherwise, new int[] {1, 100}, cases))) {
      assertEquals(List.of(shared, otherwise), List.copyOf(ProbePlan.targetsOf(choice)));
    }
  }

  private void line(int number) {
    Label label = new Label();
    method.visitLabel(label);
    method.visitLineNumber(number, label);
  }

  private void code(int... opcodes) {
    Arrays.stream(opcodes).forEach(method::visitInsn);
  }

  private static List<Integer> each(ProbePlan plan, Function<ProbePlan.Site, Integer> property) {
    return plan.sites.stream().map(property).toList();
  }
}
