package burnish.runner.search.changes;

import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.instrumentation.ProbeInserter;
import burnish.runner.search.project.ProjectCode;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The class files of one version, by their internal names. */
final class Version {
  private final ProjectCode project;
  private final Map<String, ClassNode> replaced = new HashMap<>();

  /** {@code classes} has binary names, and null for a class that this version lacks. */
  Version(ProjectCode project, Map<String, byte[]> classes) {
    this.project = project;
    classes.forEach(
        (name, bytes) ->
            replaced.put(name.replace('.', '/'), bytes == null ? null : Bytecode.read(bytes)));
  }

  /** Null for a class that is not the project's. */
  ClassNode type(String name) {
    if (replaced.containsKey(name)) {
      return replaced.get(name);
    }
    String binaryName = name.replace('/', '.');
    return project.has(binaryName) ? project.tree(binaryName) : null;
  }

  /** The class and all that it inherits from, as far as the project's classes name them. */
  Set<String> lineage(String name) {
    Set<String> names = new LinkedHashSet<>();
    names.add(name);
    ClassNode type = type(name);
    if (type != null && type.superName != null) {
      names.addAll(lineage(type.superName));
      type.interfaces.forEach(each -> names.addAll(lineage(each)));
    }
    return names;
  }

  /** The keys of the project's methods with this name and descriptor that a class has. */
  List<String> declarations(String owner, String name, String descriptor) {
    List<String> keys = new ArrayList<>();
    for (String each : name.startsWith("<") ? Arrays.asList(owner) : lineage(owner)) {
      MethodNode method = method(type(each), name, descriptor);
      if (method != null) {
        keys.add(ProbeInserter.key(type(each), method));
      }
    }
    return keys;
  }

  /** The method with a {@link ProbeInserter#key}, or null. */
  MethodNode method(String key) {
    int dot = key.indexOf('.');
    int bracket = key.indexOf('(');
    return method(type(ownerOf(key)), key.substring(dot + 1, bracket), key.substring(bracket));
  }

  /** {@code owner.name} for the class that declares the field. */
  String field(String owner, String name) {
    for (String each : lineage(owner)) {
      ClassNode type = type(each);
      if (type != null && type.fields.stream().anyMatch(field -> field.name.equals(name))) {
        return each + "." + name;
      }
    }
    return owner + "." + name;
  }

  /** Whether a call that names a supertype could end up in this method. */
  boolean overrides(ClassNode type, MethodNode method) {
    if (Modifier.isStatic(method.access)
        || Modifier.isPrivate(method.access)
        || method.name.startsWith("<")) {
      return false;
    }
    // By name alone, since generics give an override another descriptor.
    return lineage(type.name).stream().skip(1).anyMatch(each -> declares(each, method.name));
  }

  private boolean declares(String className, String method) {
    ClassNode type = type(className);
    if (type != null) {
      return type.methods.stream().anyMatch(each -> each.name.equals(method));
    }
    try {
      String name = Type.getObjectType(className).getClassName();
      Class<?> library = Class.forName(name, false, project.session.dependencies());
      return Arrays.stream(library.getMethods()).anyMatch(each -> each.getName().equals(method))
          || Arrays.stream(library.getDeclaredMethods())
              .anyMatch(each -> each.getName().equals(method));
    } catch (ClassNotFoundException | LinkageError e) {
      return true;
    }
  }

  static String ownerOf(String key) {
    return key.substring(0, key.indexOf('.'));
  }

  static MethodNode method(ClassNode type, String name, String descriptor) {
    return type == null
        ? null
        : type.methods.stream()
            .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
            .findFirst()
            .orElse(null);
  }
}
