package burnish.runner.search.generation;

import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.project.MemberCatalogue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Reads a test's bytecode from top to bottom, with its fixture, helpers and lambdas, and follows
 * the values that reach calls of the main code. No test runs.
 */
public final class TestCarver implements Opcodes {
  private static final int DEEPEST_HELPER = 3;
  private static final int MOST_ELEMENTS = 12;

  public final CarvedCalls calls;

  private final Map<String, TestValue> fields = new HashMap<>();
  private ClassNode test;

  public TestCarver(MemberCatalogue catalogue, ScenarioGenerator generator) {
    calls = new CarvedCalls(catalogue, generator);
  }

  public void carve(ClassNode type, MethodNode method) {
    test = type;
    fields.clear();
    int known = calls.scenarios.size();
    for (String name : Arrays.asList("<clinit>", "<init>")) {
      type.methods.stream().filter(each -> name.equals(each.name)).forEach(this::read);
    }
    type.methods.stream().filter(TestCarver::isSetUp).forEach(this::read);
    if (calls.scenarios.size() > known) {
      // Each test of the class would bring these again.
      new ArrayList<>(calls.scenarios).stream().skip(known).forEach(calls.scenarios::remove);
    }
    read(method);
  }

  private static boolean isSetUp(MethodNode method) {
    return method.visibleAnnotations != null
        && method.visibleAnnotations.stream().anyMatch(each -> each.desc.contains("/Before"));
  }

  private void read(MethodNode method) {
    new Frame(0).run(method, new ArrayList<>());
  }

  /** Only the top of the stack is known. An instruction that is not followed forgets all of it. */
  private final class Frame {
    private final Deque<TestValue> stack = new ArrayDeque<>();
    private final Map<Integer, TestValue> locals = new HashMap<>();
    private final int depth;

    Frame(int depth) {
      this.depth = depth;
    }

    TestValue run(MethodNode method, List<TestValue> arguments) {
      int local = (method.access & ACC_STATIC) == 0 ? 1 : 0;
      for (int i = 0; i < arguments.size(); i++) {
        locals.put(local, arguments.get(i));
        local += Type.getArgumentTypes(method.desc)[i].getSize();
      }
      for (AbstractInsnNode insn : method.instructions) {
        if (insn.getOpcode() == ARETURN) {
          return pop();
        } else if (insn instanceof MethodInsnNode) {
          invoke((MethodInsnNode) insn);
        } else if (insn instanceof InvokeDynamicInsnNode) {
          enterLambda((InvokeDynamicInsnNode) insn);
        } else if (insn instanceof FieldInsnNode) {
          access((FieldInsnNode) insn);
        } else if (insn.getOpcode() > NOP && insn.getOpcode() != CHECKCAST) {
          follow(insn, insn.getOpcode());
        }
      }
      return new TestValue();
    }

    private void follow(AbstractInsnNode insn, int opcode) {
      if (Bytecode.constant(insn) != null) {
        stack.push(TestValue.of(Bytecode.constant(insn)));
      } else if (opcode == LDC && ((LdcInsnNode) insn).cst instanceof Type) {
        stack.push(calls.literal(((Type) ((LdcInsnNode) insn).cst).getInternalName()));
      } else if (opcode == ACONST_NULL || opcode == NEW) {
        stack.push(new TestValue());
        stack.element().isNull = opcode == ACONST_NULL;
      } else if (opcode >= ILOAD && opcode <= ALOAD) {
        stack.push(locals.getOrDefault(((VarInsnNode) insn).var, new TestValue()));
      } else if (opcode >= ISTORE && opcode <= ASTORE) {
        locals.put(((VarInsnNode) insn).var, pop());
      } else if (opcode == DUP && !stack.isEmpty()) {
        stack.push(stack.element());
      } else if (opcode == ANEWARRAY) {
        stack.push(array(pop().constant));
      } else if (opcode == AASTORE) {
        store(pop(3));
      } else {
        stack.clear();
      }
    }

    private void access(FieldInsnNode field) {
      int opcode = field.getOpcode();
      String key = field.owner + "." + field.name;
      if (opcode == PUTFIELD || opcode == PUTSTATIC) {
        fields.put(key, pop());
      }
      pop(opcode == PUTFIELD || opcode == GETFIELD ? 1 : 0);
      if (opcode == GETSTATIC && !field.owner.equals(test.name)) {
        stack.push(calls.constant(field));
      } else if (opcode == GETSTATIC || opcode == GETFIELD) {
        stack.push(fields.getOrDefault(key, new TestValue()));
      }
    }

    private void invoke(MethodInsnNode insn) {
      List<TestValue> arguments = pop(Type.getArgumentTypes(insn.desc).length);
      TestValue receiver = insn.getOpcode() == INVOKESTATIC ? null : pop();
      boolean isVoid = insn.desc.endsWith(")V");
      TestValue result = receiver;
      if ("<init>".equals(insn.name)) {
        calls.construct(receiver, insn, arguments);
      } else if (insn.owner.equals(test.name)) {
        result = enter(insn.name, insn.desc, arguments);
      } else if (insn.owner.startsWith("java/lang/") && "valueOf".equals(insn.name)) {
        result = arguments.get(0);
      } else {
        result =
            calls.invoke(receiver, insn, arguments, isVoid || insn.getNext().getOpcode() == POP);
      }
      if (!isVoid) {
        stack.push(result);
      }
    }

    /** As if it were called at once, as that of {@code assertThrows} is. */
    private void enterLambda(InvokeDynamicInsnNode insn) {
      List<TestValue> captured = pop(Type.getArgumentTypes(insn.desc).length);
      for (Object each : insn.bsmArgs) {
        if (each instanceof Handle && ((Handle) each).getName().startsWith("lambda$")) {
          Handle body = (Handle) each;
          int first = body.getTag() == H_INVOKESTATIC ? 0 : 1;
          enter(body.getName(), body.getDesc(), captured.subList(first, captured.size()));
        }
      }
      stack.push(new TestValue());
    }

    private TestValue enter(String name, String descriptor, List<TestValue> arguments) {
      for (MethodNode helper : test.methods) {
        if (depth < DEEPEST_HELPER && helper.name.equals(name) && helper.desc.equals(descriptor)) {
          return new Frame(depth + 1).run(helper, arguments);
        }
      }
      return new TestValue();
    }

    private TestValue pop() {
      return stack.isEmpty() ? new TestValue() : stack.pop();
    }

    private List<TestValue> pop(int count) {
      List<TestValue> values = new ArrayList<>();
      while (values.size() < count) {
        values.add(0, pop());
      }
      return values;
    }
  }

  private static TestValue array(Object length) {
    TestValue array = new TestValue();
    if (isBelow(length, MOST_ELEMENTS)) {
      array.elements = new TestValue[(Integer) length];
      Arrays.setAll(array.elements, i -> new TestValue());
    }
    return array;
  }

  /** The operands are the array, the index and the element. */
  private static void store(List<TestValue> operands) {
    TestValue[] elements = operands.get(0).elements;
    if (elements != null && isBelow(operands.get(1).constant, elements.length)) {
      elements[(Integer) operands.get(1).constant] = operands.get(2);
    }
  }

  private static boolean isBelow(Object number, int bound) {
    return number instanceof Integer && (Integer) number >= 0 && (Integer) number < bound;
  }
}
