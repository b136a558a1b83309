package burnish.runner.search.project;

import burnish.runner.operation.Session;
import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.instrumentation.GuardInserter;
import burnish.runner.search.instrumentation.StaticCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The project's class files, and what they tell that reflection does not. */
public final class ProjectCode {
  private static final Pattern CHANGES_STATE =
      Pattern.compile(
          "(add|put|remove|clear|poll|pop|push|offer|take|next|read|set|merge|compute|sort|close"
              + "|write|flush|increment|decrement|getAnd|compareAnd).*");
  private static final int DEEPEST_CALL = 4;

  public final Session session;

  /** By all loaders so far. Unlike time, it is the same whenever a search is repeated. */
  public final AtomicInteger classesDefined = new AtomicInteger();

  private final Set<String> names;
  private final Set<String> testClasses;
  private final GuardInserter guardInserter =
      new GuardInserter(name -> has(name.replace('/', '.')));
  private final Map<String, byte[]> guarded = new ConcurrentHashMap<>();
  private final Map<String, ClassNode> trees = new ConcurrentHashMap<>();
  private List<ClassNode> headers;
  private StaticCollaborators collaborators;

  public ProjectCode(Session session, Collection<String> testClasses) {
    this.session = session;
    this.names = new LinkedHashSet<>(session.classNames());
    this.testClasses = new HashSet<>(testClasses);
  }

  public boolean has(String className) {
    return names.contains(className);
  }

  public boolean hasLibraryClass(String className) {
    return session.dependencies().getResource(className.replace('.', '/') + ".class") != null;
  }

  public List<String> mainClasses() {
    List<String> main = new ArrayList<>(names);
    main.removeAll(testClasses);
    return main;
  }

  /** Null if the project has none of that name. */
  public byte[] resource(String name) {
    try {
      for (Path folder : session.classFolders()) {
        if (Files.isRegularFile(folder.resolve(name))) {
          return Files.readAllBytes(folder.resolve(name));
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** To be called before any class is loaded. */
  public void recordCallsOf(StaticCollaborators collaborators) {
    this.collaborators = collaborators;
  }

  /** The class as the compiler left it. Not to be changed. */
  public ClassNode tree(String className) {
    return trees.computeIfAbsent(className, name -> Bytecode.read(session.classBytes(name)));
  }

  byte[] guarded(String className) {
    return guarded.computeIfAbsent(className, name -> guard(session.classBytes(name)));
  }

  public byte[] guard(byte[] bytes) {
    try {
      return guard(Bytecode.read(bytes));
    } catch (MethodTooLargeException e) {
      // Such a method is a generated table. The watchdog still bounds it.
      return bytes;
    }
  }

  public byte[] guard(ClassNode type) {
    addGuards(type);
    return Bytecode.write(type);
  }

  public void addGuards(ClassNode type) {
    if (collaborators != null) {
      StaticCalls.instrument(type, collaborators);
    }
    guardInserter.instrument(type);
  }

  /** The main classes, without their code. */
  List<ClassNode> headers() {
    if (headers == null) {
      headers = new ArrayList<>();
      for (String name : mainClasses()) {
        ClassNode header = new ClassNode();
        new ClassReader(session.classBytes(name)).accept(header, ClassReader.SKIP_CODE);
        headers.add(header);
      }
    }
    return headers;
  }

  /** The compiled test classes whose constants name a class. */
  public List<ClassNode> testsThatUse(String className) {
    List<ClassNode> tests = new ArrayList<>();
    for (String name : names) {
      if (testClasses.contains(name) && mentions(session.classBytes(name), className)) {
        tests.add(tree(name));
      }
    }
    return tests;
  }

  static String descriptor(Executable member) {
    return member instanceof Method
        ? Type.getMethodDescriptor((Method) member)
        : Type.getConstructorDescriptor((Constructor<?>) member);
  }

  static String nameInBytecode(Executable member) {
    return member instanceof Method ? member.getName() : "<init>";
  }

  /** As in the source, or null where the class file does not say. */
  String parameterName(Executable member, int index) {
    Parameter[] parameters = member.getParameters();
    MethodNode method = code(member);
    if (method != null && parameters[index].isNamePresent()) {
      return parameters[index].getName();
    } else if (method == null || method.localVariables == null) {
      return LibraryTypes.parameterName(member, index);
    }
    int local = Modifier.isStatic(member.getModifiers()) ? 0 : 1;
    for (int i = 0; i < index; i++) {
      local += Type.getType(parameters[i].getType()).getSize();
    }
    for (LocalVariableNode variable : method.localVariables) {
      if (variable.index == local) {
        return variable.name;
      }
    }
    return null;
  }

  /** Whether all that a method does is to return a field. */
  boolean returnsField(Method method) {
    MethodNode code = code(method);
    return code != null
        && Arrays.equals(
            Arrays.stream(code.instructions.toArray())
                .mapToInt(AbstractInsnNode::getOpcode)
                .filter(
                    opcode -> opcode >= 0 && (opcode < Opcodes.IRETURN || opcode > Opcodes.ARETURN))
                .toArray(),
            new int[] {Opcodes.ALOAD, Opcodes.GETFIELD});
  }

  /** Whether a method always returns the object that it is called on. */
  public boolean returnsThis(Method method) {
    MethodNode code = code(method);
    boolean returns = false;
    for (AbstractInsnNode each : code == null ? new InsnList() : code.instructions) {
      if (each.getOpcode() == Opcodes.ARETURN) {
        AbstractInsnNode value = Bytecode.previous(each);
        if (value.getOpcode() != Opcodes.ALOAD || ((VarInsnNode) value).var != 0) {
          return false;
        }
        returns = true;
      }
    }
    return returns;
  }

  /** Whether a method seems to leave all state as it is. */
  boolean onlyReads(Method method) {
    MethodNode code = code(method);
    return code != null && code.instructions.size() > 0 && onlyReads(code, 0);
  }

  private boolean onlyReads(MethodNode method, int depth) {
    for (AbstractInsnNode instruction : method.instructions) {
      int opcode = instruction.getOpcode();
      if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
        return false;
      }
      if (instruction instanceof MethodInsnNode
          && !onlyReads((MethodInsnNode) instruction, depth)) {
        return false;
      }
    }
    return true;
  }

  private boolean onlyReads(MethodInsnNode call, int depth) {
    if ("<init>".equals(call.name)) {
      return true;
    }
    MethodNode callee = code(call.owner.replace('/', '.'), call.name, call.desc);
    if (callee == null || callee.instructions.size() == 0) {
      boolean iterates = "java/util/Iterator".equals(call.owner) && "next".equals(call.name);
      return iterates || !CHANGES_STATE.matcher(call.name).matches();
    }
    return depth == DEEPEST_CALL || onlyReads(callee, depth + 1);
  }

  private MethodNode code(Executable member) {
    return code(member.getDeclaringClass().getName(), nameInBytecode(member), descriptor(member));
  }

  MethodNode code(String className, String name, String descriptor) {
    if (has(className)) {
      for (MethodNode method : tree(className).methods) {
        if (method.name.equals(name) && method.desc.equals(descriptor)) {
          return method;
        }
      }
    }
    return null;
  }

  private static boolean mentions(byte[] classFile, String className) {
    String text = new String(classFile, StandardCharsets.UTF_8);
    return text.contains(className.replace('.', '/'));
  }
}
