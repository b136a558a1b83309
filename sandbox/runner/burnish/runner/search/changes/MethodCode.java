package burnish.runner.search.changes;

import burnish.common.ProbePlan;
import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.instrumentation.ProbeInserter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * What a method does, with its lambdas and the compiler's accessors and tables written in. Their
 * names hold a number that an edit of any other method may change.
 */
final class MethodCode implements Opcodes {
  final ClassNode type;
  final MethodNode method;
  final String key;
  final List<Instruction> instructions = new ArrayList<>();
  private final Version version;

  MethodCode(Version version, ClassNode type, MethodNode method) {
    this.version = version;
    this.type = type;
    this.method = method;
    key = ProbeInserter.key(type, method);
    read(method);
  }

  /** Whether the compiler wrote it as part of another method, or to pass a call on. */
  static boolean isAuxiliary(MethodNode method) {
    return (method.access & ACC_SYNTHETIC) != 0
        && ((method.access & ACC_BRIDGE) != 0
            || method.name.matches("(lambda|access)\\$.*|<init>"));
  }

  static List<String> textOf(List<Instruction> instructions) {
    return instructions.stream()
        .map(each -> each.text)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** What each line does, in words that do not depend on the lines around it. */
  static Map<Integer, String> lines(List<Instruction> instructions) {
    Map<Integer, String> lines = new TreeMap<>();
    for (Instruction each : instructions) {
      if (!each.localText.isEmpty()) {
        lines.merge(each.line, each.localText, (one, other) -> one + "\n" + other);
      }
    }
    return lines;
  }

  private void read(MethodNode body) {
    String bodyKey = ProbeInserter.key(type, body);
    Map<AbstractInsnNode, Integer> positions = new HashMap<>();
    int position = 0;
    for (AbstractInsnNode node : body.instructions) {
      positions.put(node, position);
      position += node.getOpcode() < 0 ? 0 : 1;
    }
    int line = 0;
    for (AbstractInsnNode node : body.instructions) {
      if (node instanceof LineNumberNode) {
        line = ((LineNumberNode) node).line;
      } else if (node.getOpcode() >= 0) {
        String operation = operation(node);
        StringBuilder text = new StringBuilder(operation).append(slot(node));
        for (AbstractInsnNode target : targets(node)) {
          text.append(" to ").append(positions.get(target) - positions.get(node));
        }
        boolean onlyLeaves = node.getOpcode() == GOTO || node.getOpcode() == RETURN;
        String local = onlyLeaves ? "" : operation.replaceAll("\\$\\d+", "") + variable(body, node);
        instructions.add(new Instruction(node, bodyKey, line, text.toString(), local));
        lambdas(node).forEach(this::read);
      }
    }
    for (TryCatchBlockNode block : body.tryCatchBlocks) {
      List<Integer> range =
          Arrays.asList(
              positions.get(block.start), positions.get(block.end), positions.get(block.handler));
      instructions.add(new Instruction(null, bodyKey, line, "catch " + block.type + range, ""));
    }
  }

  private static List<AbstractInsnNode> targets(AbstractInsnNode node) {
    List<AbstractInsnNode> targets = new ArrayList<>(ProbePlan.targetsOf(node));
    // Which case goes where is lost in a set.
    if (node instanceof TableSwitchInsnNode) {
      targets.addAll(((TableSwitchInsnNode) node).labels);
      targets.add(((TableSwitchInsnNode) node).dflt);
    } else if (node instanceof LookupSwitchInsnNode) {
      targets.addAll(((LookupSwitchInsnNode) node).labels);
      targets.add(((LookupSwitchInsnNode) node).dflt);
    }
    return targets;
  }

  private String operation(AbstractInsnNode node) {
    Object constant = Bytecode.constant(node);
    if (constant != null) {
      return constant.getClass().getSimpleName() + " " + constant;
    }
    return "op" + node.getOpcode() + " " + operands(node);
  }

  private String operands(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) node;
      ClassNode owner = call.name.startsWith("access$") ? version.type(call.owner) : null;
      MethodNode accessor = Version.method(owner, call.name, call.desc);
      return accessor != null && isAuxiliary(accessor)
          ? textOf(new MethodCode(version, owner, accessor).instructions).toString()
          : call.owner + "." + call.name + call.desc;
    } else if (node instanceof FieldInsnNode) {
      FieldInsnNode field = (FieldInsnNode) node;
      return (isSwitchTable(field) ? "" : field.owner) + "." + field.name + field.desc;
    } else if (node instanceof InvokeDynamicInsnNode) {
      InvokeDynamicInsnNode call = (InvokeDynamicInsnNode) node;
      List<Object> arguments = new ArrayList<>(Arrays.asList(call.bsmArgs));
      arguments.removeIf(argument -> lambda(argument) != null);
      return call.name + call.desc + call.bsm + arguments;
    } else if (node instanceof TypeInsnNode) {
      return ((TypeInsnNode) node).desc;
    } else if (node instanceof LdcInsnNode) {
      return ((LdcInsnNode) node).cst.toString();
    } else if (node instanceof IntInsnNode) {
      return Integer.toString(((IntInsnNode) node).operand);
    } else if (node instanceof IincInsnNode) {
      return Integer.toString(((IincInsnNode) node).incr);
    } else if (node instanceof MultiANewArrayInsnNode) {
      return ((MultiANewArrayInsnNode) node).desc + ((MultiANewArrayInsnNode) node).dims;
    } else if (node instanceof TableSwitchInsnNode) {
      TableSwitchInsnNode table = (TableSwitchInsnNode) node;
      return cases(node, IntStream.rangeClosed(table.min, table.max).boxed());
    } else if (node instanceof LookupSwitchInsnNode) {
      return cases(node, ((LookupSwitchInsnNode) node).keys.stream());
    }
    return "";
  }

  /** For a switch on an enum, the constants that the compiler's table has given these numbers. */
  private String cases(AbstractInsnNode node, Stream<Integer> keys) {
    Map<Object, String> names = new HashMap<>();
    AbstractInsnNode source = Bytecode.previous(node).getOpcode() == IALOAD ? node : null;
    while (source != null && !isSwitchTable(source)) {
      source = source.getPrevious();
    }
    FieldInsnNode table = (FieldInsnNode) source;
    MethodNode filler =
        table == null ? null : Version.method(version.type(table.owner), "<clinit>", "()V");
    for (AbstractInsnNode each : filler == null ? new InsnList() : filler.instructions) {
      // table[Constant.ordinal()] = number
      if (each.getOpcode() == IASTORE) {
        AbstractInsnNode number = Bytecode.previous(each);
        AbstractInsnNode constant = Bytecode.previous(Bytecode.previous(number));
        if (((FieldInsnNode) Bytecode.previous(constant)).name.equals(table.name)) {
          names.put(Bytecode.constant(number), ((FieldInsnNode) constant).name);
        }
      }
    }
    return keys.map(key -> names.getOrDefault(key, key.toString()))
        .collect(Collectors.joining(","));
  }

  private static boolean isSwitchTable(AbstractInsnNode node) {
    return node.getOpcode() == GETSTATIC && ((FieldInsnNode) node).name.startsWith("$SwitchMap$");
  }

  private static String slot(AbstractInsnNode node) {
    if (node instanceof VarInsnNode) {
      return " slot" + ((VarInsnNode) node).var;
    }
    return node instanceof IincInsnNode ? " slot" + ((IincInsnNode) node).var : "";
  }

  /** The name of the local that it reads. Those that the compiler made up have none. */
  private static String variable(MethodNode body, AbstractInsnNode node) {
    if (body.localVariables != null && !slot(node).isEmpty()) {
      int at = body.instructions.indexOf(node);
      for (LocalVariableNode local : body.localVariables) {
        // A variable's range begins right after its first store.
        if (slot(node).equals(" slot" + local.index)
            && body.instructions.indexOf(local.start) <= at + 1
            && at < body.instructions.indexOf(local.end)) {
          return " " + local.name;
        }
      }
    }
    return "";
  }

  private List<MethodNode> lambdas(AbstractInsnNode node) {
    List<MethodNode> bodies = new ArrayList<>();
    if (node instanceof InvokeDynamicInsnNode) {
      Arrays.stream(((InvokeDynamicInsnNode) node).bsmArgs).map(this::lambda).forEach(bodies::add);
    }
    bodies.removeIf(body -> body == null);
    return bodies;
  }

  private MethodNode lambda(Object argument) {
    if (!(argument instanceof Handle) || !((Handle) argument).getOwner().equals(type.name)) {
      return null;
    }
    Handle handle = (Handle) argument;
    MethodNode body = Version.method(type, handle.getName(), handle.getDesc());
    return body != null && isAuxiliary(body) ? body : null;
  }
}
