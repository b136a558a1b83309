package burnish.runner.search.changes;

import org.objectweb.asm.tree.AbstractInsnNode;

/** One instruction, in a form that can be compared between versions. */
final class Instruction {
  /** Null for an entry in the table of exception handlers. */
  final AbstractInsnNode node;

  /** The key of the method, or of the lambda's, that it stands in. */
  final String method;

  final int line;

  /** All that decides what it does. */
  final String text;

  /** Without what an edit of another line may shift: the slots of locals, and jumps' distances. */
  final String localText;

  Instruction(AbstractInsnNode node, String method, int line, String text, String localText) {
    this.node = node;
    this.method = method;
    this.line = line;
    this.text = text;
    this.localText = localText;
  }

  int opcode() {
    return node == null ? -1 : node.getOpcode();
  }
}
