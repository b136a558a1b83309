package burnish.runner.search.comparison;

import burnish.common.Json;
import burnish.runner.search.instrumentation.Probe;
import burnish.runner.search.instrumentation.ProbeInserter;
import burnish.runner.search.project.ProjectCode;
import com.google.gson.JsonObject;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The methods whose instructions differ between versions. Names of locals and lines do not count.
 */
final class ChangedMethods {
  private final ProjectCode project;
  private final Set<String> methods = new HashSet<>();

  ChangedMethods(ProjectCode project) {
    this.project = project;
  }

  /** {@code classes} holds the class files of one version that differ from the project's. */
  void add(JsonObject classes) {
    for (String name : classes.keySet()) {
      Map<String, ByteBuffer> before =
          project.has(name) ? code(project.session.classBytes(name)) : new HashMap<>();
      Map<String, ByteBuffer> after = code(Json.bytes(classes.get(name)));
      Set<String> all = new HashSet<>(before.keySet());
      all.addAll(after.keySet());
      all.removeIf(
          method -> before.containsKey(method) && before.get(method).equals(after.get(method)));
      methods.addAll(all);
    }
  }

  boolean isEmpty() {
    return methods.isEmpty();
  }

  BitSet probes(List<Probe> probes) {
    BitSet changed = new BitSet();
    probes.forEach(probe -> changed.set(probe.id, methods.contains(probe.method)));
    return changed;
  }

  /** Each method as a class of its own, so that its constants are numbered by it alone. */
  private static Map<String, ByteBuffer> code(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    Map<String, ByteBuffer> code = new HashMap<>();
    for (MethodNode method : type.methods) {
      ClassWriter writer = new ClassWriter(0);
      writer.visit(type.version, Opcodes.ACC_PUBLIC, type.name, null, type.superName, null);
      method.accept(writer);
      code.put(ProbeInserter.key(type, method), ByteBuffer.wrap(writer.toByteArray()));
    }
    return code;
  }
}
