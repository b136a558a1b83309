package burnish.runner.search.project;

import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.values.Seeds;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds seeds in the bytecode of the class under test, and of its existing tests. */
public final class SeedReader implements Opcodes {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s=:,;\"<>]+");
  private static final Pattern QUOTED =
      Pattern.compile("\"([^\"\n]*)\"|(?<!\\w)'([^'\n]*)'(?!\\w)|\\{@code ([^\"{}\n]+)\\}");
  private static final Pattern NUMBER =
      Pattern.compile("(?<![\\w.])(-?\\d{1,15}(?:\\.\\d{1,9})?)(?!\\w)");
  private static final Pattern INSTANT =
      Pattern.compile(
          "\\d{4}-(0[1-9]|1[012])-(0[1-9]|[12]\\d|3[01])T([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d{1,9})?Z");
  private static final int MOST_EXAMPLES = 200;
  private static final int MOST_WORDS = 40;

  private final Seeds seeds;

  public SeedReader(Seeds seeds) {
    this.seeds = seeds;
  }

  public void readSubject(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (!isMessage(instruction)) {
          readInstruction(instruction);
        }
      }
      method.tryCatchBlocks.stream()
          .filter(block -> block.type != null)
          .forEach(block -> seeds.addCaughtType(block.type));
    }
  }

  public void readTest(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode) {
          readArguments((MethodInsnNode) instruction);
          readFixture(method, (MethodInsnNode) instruction);
        }
      }
    }
  }

  /** The values that comments, or else examples, give. */
  public void readDocumentation(List<String> texts, boolean areComments) {
    examples(QUOTED, texts).forEach(text -> seeds.add(text, areComments));
    for (String number : examples(NUMBER, texts)) {
      seeds.add(
          number.contains(".") ? (Object) Double.valueOf(number) : Long.valueOf(number),
          areComments);
    }
  }

  private static Set<String> examples(Pattern pattern, List<String> texts) {
    Set<String> found = new LinkedHashSet<>();
    for (String text : texts) {
      Matcher matcher = pattern.matcher(text);
      while (found.size() < MOST_EXAMPLES && matcher.find()) {
        IntStream.rangeClosed(1, matcher.groupCount())
            .mapToObj(matcher::group)
            .filter(Objects::nonNull)
            .forEach(found::add);
      }
    }
    return found;
  }

  /** The words on the lines in which two versions of a resource differ. Either may be null. */
  public static List<String> changedWords(byte[] before, byte[] after) {
    Set<String> old = lines(before);
    Set<String> now = lines(after);
    return Stream.concat(old.stream(), now.stream())
        .filter(line -> !old.contains(line) || !now.contains(line))
        .flatMap(SEPARATORS::splitAsStream)
        .limit(MOST_WORDS)
        .collect(Collectors.toList());
  }

  public void readWord(String word) {
    seeds.add(word.matches("-?\\d{1,15}") ? Long.valueOf(word) : word);
  }

  private static Set<String> lines(byte[] content) {
    String text = content == null ? "" : new String(content, StandardCharsets.UTF_8);
    return new LinkedHashSet<>(Arrays.asList(text.split("\\R")));
  }

  private void readInstruction(AbstractInsnNode instruction) {
    Object constant = Bytecode.constant(instruction);
    boolean isNumber = constant instanceof String && NUMBER.matcher((String) constant).matches();
    seeds.add(constant);
    if (isNumber) {
      // As in `new BigDecimal("0.05")`.
      seeds.add(Double.valueOf((String) constant));
    }
    if (instruction instanceof LookupSwitchInsnNode) {
      boolean onHash = Bytecode.previous(instruction) instanceof MethodInsnNode;
      if (!onHash || !"hashCode".equals(((MethodInsnNode) Bytecode.previous(instruction)).name)) {
        ((LookupSwitchInsnNode) instruction).keys.forEach(seeds::add);
      }
    } else if (instruction instanceof TableSwitchInsnNode) {
      TableSwitchInsnNode table = (TableSwitchInsnNode) instruction;
      for (int i = 0; i < table.labels.size(); i++) {
        seeds.add(table.min + i);
      }
    } else if (instruction.getOpcode() == INSTANCEOF || instruction.getOpcode() == CHECKCAST) {
      addType(Type.getObjectType(((TypeInsnNode) instruction).desc));
    } else if (instruction instanceof LdcInsnNode) {
      addType(((LdcInsnNode) instruction).cst);
    } else if (instruction instanceof InvokeDynamicInsnNode) {
      Arrays.stream(((InvokeDynamicInsnNode) instruction).bsmArgs).forEach(this::addType);
    }
  }

  private void addType(Object constant) {
    if (constant instanceof Type && ((Type) constant).getSort() == Type.OBJECT) {
      seeds.addTestedType(((Type) constant).getInternalName());
    }
  }

  /** Reads back from the last argument, for as long as each is a single instruction. */
  private void readArguments(MethodInsnNode call) {
    boolean asserts = call.name.startsWith("assert") || call.name.startsWith("is");
    AbstractInsnNode source = Bytecode.previous(call);
    for (int i = Type.getArgumentTypes(call.desc).length - 1;
        i >= 0 && source != null && !asserts;
        i--) {
      Object value = Bytecode.constant(source);
      int opcode = source.getOpcode();
      if (value != null) {
        seeds.addArgument(Seeds.key(call.name, call.desc, i), value);
      } else if (opcode != GETSTATIC
          && opcode != ACONST_NULL
          && (opcode < ILOAD || opcode > ALOAD)) {
        return;
      }
      source = Bytecode.previous(source);
    }
  }

  /** How existing tests put the subject together, so that new ones can share their fixture. */
  private void readFixture(MethodNode method, MethodInsnNode call) {
    AbstractInsnNode last = Bytecode.previous(call);
    if ("<init>".equals(call.name) && "()V".equals(call.desc) && isSetUp(method)) {
      seeds.constructed.add(call.owner);
    } else if ("setField".equals(call.name)) {
      AbstractInsnNode value = last instanceof MethodInsnNode ? Bytecode.previous(last) : last;
      AbstractInsnNode name = Bytecode.previous(value);
      if (name != null
          && Bytecode.constant(name) instanceof String
          && Bytecode.constant(value) != null) {
        seeds.configured.putIfAbsent((String) Bytecode.constant(name), Bytecode.constant(value));
      }
    } else if ("java/time/Instant.parse".equals(call.owner + "." + call.name)
        && isSetUp(method)
        && seeds.clock == null) {
      String text = String.valueOf(Bytecode.constant(last));
      if (INSTANT.matcher(text).matches()) {
        seeds.clock = Clock.fixed(Instant.parse(text), ZoneOffset.UTC);
      }
    }
  }

  private static boolean isSetUp(MethodNode method) {
    return method.name.startsWith("<")
        || (method.visibleAnnotations != null
            && method.visibleAnnotations.stream().anyMatch(each -> each.desc.contains("/Before")));
  }

  private static boolean isMessage(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    return next instanceof MethodInsnNode && ((MethodInsnNode) next).owner.endsWith("Exception");
  }
}
