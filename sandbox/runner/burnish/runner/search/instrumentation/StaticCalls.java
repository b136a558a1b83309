package burnish.runner.search.instrumentation;

import static burnish.runner.search.instrumentation.Bytecode.list;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Records the calls of static collaborators, which no mock can stand in for. */
public final class StaticCalls implements Opcodes {
  private static final int MOST = 40;

  private static List<Received> received = new ArrayList<>();

  /** One call, with the method as Java source. */
  public static final class Received {
    public final String method;
    public final Object[] arguments;

    Received(String method, Object... arguments) {
      this.method = method;
      this.arguments = arguments;
    }
  }

  private StaticCalls() {}

  /** Before the call. */
  public static void receive(String method, Object[] arguments) {
    if (Trace.isHeard() && !Trace.isInitialising() && received.size() < MOST) {
      received.add(new Received(method, arguments));
    }
  }

  /** Those since it was last asked. */
  public static List<Received> take() {
    List<Received> taken = received;
    received = new ArrayList<>();
    return taken;
  }

  /** {@code isRecorded} is given the internal name of the calling class, and a static call. */
  public static void instrument(ClassNode type, BiPredicate<String, MethodInsnNode> isRecorded) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode node : method.instructions.toArray()) {
        if (node.getOpcode() == INVOKESTATIC && isRecorded.test(type.name, (MethodInsnNode) node)) {
          method.instructions.insertBefore(node, report((MethodInsnNode) node, method.maxLocals));
        }
      }
    }
  }

  /** Moves the arguments into locals from {@code first} on, and back. */
  private static InsnList report(MethodInsnNode call, int first) {
    Type[] types = Type.getArgumentTypes(call.desc);
    MethodNode code = new MethodNode();
    GeneratorAdapter writer = new GeneratorAdapter(code, ACC_STATIC, call.name, "()V");
    InsnList stores = new InsnList();
    InsnList loads = new InsnList();
    writer.push("«" + call.owner.replace('/', '.').replace('$', '.') + "»." + call.name);
    writer.push(types.length);
    writer.newArray(Type.getType(Object.class));
    int slot = first;
    for (int i = 0; i < types.length; i++) {
      stores.insert(new VarInsnNode(types[i].getOpcode(ISTORE), slot));
      loads.add(new VarInsnNode(types[i].getOpcode(ILOAD), slot));
      writer.dup();
      writer.push(i);
      code.visitVarInsn(types[i].getOpcode(ILOAD), slot);
      writer.valueOf(types[i]);
      code.visitInsn(AASTORE);
      slot += types[i].getSize();
    }
    stores.add(code.instructions);
    stores.add(
        list(
            Bytecode.call(
                StaticCalls.class, "receive", "(Ljava/lang/String;[Ljava/lang/Object;)V")));
    stores.add(loads);
    return stores;
  }
}
