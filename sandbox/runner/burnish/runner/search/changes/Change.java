package burnish.runner.search.changes;

import burnish.runner.messages.Compare.Focus;
import burnish.runner.messages.Comparison;
import burnish.runner.search.changes.ChangedMember.Kind;
import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.project.ProjectCode;
import burnish.runner.search.project.SeedReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** How another version of the project differs from the present one, and what code that bears on. */
public final class Change {
  private static final String CLASS_FILE = ".class";
  private static final String STATIC_INITIALISER = ".<clinit>()V";
  // How many calls may lie between an initialiser and a member for its fields to count as uses.
  private static final int CALLS_FROM_INITIALISER = 2;
  private static final List<String> SERIALISATION =
      Arrays.asList("readObject", "writeObject", "readResolve", "writeReplace");

  /** What the other version has instead, by name. Null stands for what it lacks. */
  public final Map<String, byte[]> classes = new TreeMap<>();

  public final Map<String, byte[]> resources = new TreeMap<>();

  /** Those on the lines of the resources that differ. */
  public final List<String> resourceWords = new ArrayList<>();

  public final List<ChangedMember> members = new ArrayList<>();
  public final List<Comparison.Modifiers> modifiers;
  public final EntryPoints entryPoints;

  /** Null unless a review asks. */
  public final TestCalls testCalls;

  private final List<Version> versions;
  private final List<References> references = new ArrayList<>();

  /** {@code files} has the content of each file on the classpath that differs, or null. */
  public Change(ProjectCode project, Map<String, byte[]> files) {
    this(project, files, null, Collections.emptyList());
  }

  /** With a {@code focus}, only the members of its files count. */
  public Change(
      ProjectCode project, Map<String, byte[]> files, Focus focus, List<String> testClasses) {
    sort(files, classes, resources);
    versions =
        Arrays.asList(new Version(project, Collections.emptyMap()), new Version(project, classes));
    Set<String> names = withNeighbours(project);
    ChangedModifiers changedModifiers = new ChangedModifiers(versions.get(0), versions.get(1));
    names.forEach(changedModifiers::compare);
    modifiers = changedModifiers.found;
    ClassDiff diff = new ClassDiff(versions, names);
    members.addAll(diff.members.values());
    resources.forEach((name, bytes) -> addResource(name, project.resource(name), bytes));
    Set<String> main = new LinkedHashSet<>(members.isEmpty() ? names : project.mainClasses());
    main.addAll(classes.keySet());
    for (int version = 0; version < 2; version++) {
      references.add(new References(versions.get(version), main));
      for (ChangedMember member : members) {
        addReaders(member, version, diff.initialiserCalls.get(member));
      }
      markUnused(version);
    }
    for (ChangedMember member : members) {
      followInitialisers(member, 0);
      followInitialisers(member, 1);
    }
    if (focus != null) {
      Set<String> outermost = new HashSet<>();
      focus.files.forEach(file -> outermost.add(Bytecode.outermost(classOf(file))));
      members.removeIf(
          member ->
              !focus.files.contains(member.key)
                  && !outermost.contains(Bytecode.outermost(member.className())));
      modifiers.removeIf(each -> !outermost.contains(Bytecode.outermost(each.className)));
    }
    entryPoints = new EntryPoints(members, references);
    testCalls =
        focus == null
            ? null
            : new TestCalls(
                testClasses, focus.changedTests, references.get(0), members, entryPoints.changed);
    if (testCalls != null) {
      testCalls.entries().forEach(entryPoints::add);
    }
  }

  /** Parts the files on a classpath into classes, by their binary names, and resources. */
  public static void sort(
      Map<String, byte[]> files, Map<String, byte[]> classes, Map<String, byte[]> resources) {
    files.forEach(
        (file, bytes) -> {
          // No loader here defines module-info, or a class in META-INF.
          if (!file.endsWith(CLASS_FILE) || file.contains("-")) {
            resources.put(file, bytes);
          } else {
            classes.put(classOf(file), bytes);
          }
        });
  }

  private static String classOf(String file) {
    return file.replaceFirst("\\.class$", "").replace('/', '.');
  }

  /** Whether both versions have a method, given by its key. */
  public boolean keeps(String method) {
    return versions.stream().allMatch(version -> version.method(method) != null);
  }

  /** A class file may stay the same while a table or an accessor in another of its file changes. */
  private Set<String> withNeighbours(ProjectCode project) {
    Set<String> outermost = new HashSet<>();
    classes.keySet().forEach(name -> outermost.add(Bytecode.outermost(name)));
    return Stream.concat(classes.keySet().stream(), project.mainClasses().stream())
        .filter(name -> outermost.contains(Bytecode.outermost(name)))
        .map(name -> name.replace('.', '/'))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void addResource(String name, byte[] old, byte[] bytes) {
    ChangedMember resource = new ChangedMember(name, Kind.RESOURCE, name);
    resource.side(0).exists = old != null;
    resource.side(1).exists = bytes != null;
    List<String> words = SeedReader.changedWords(old, bytes);
    resource.changedStrings.addAll(words);
    resourceWords.addAll(words);
    members.add(resource);
  }

  private void addReaders(ChangedMember member, int version, Instruction[] initialiserCalls) {
    ChangedMember.Side side = member.side(version);
    if (member.kind == Kind.RESOURCE) {
      references.get(version).loaders(member.key).forEach(side::addUse);
    } else if (member.kind != Kind.METHOD) {
      references.get(version).readers(member.key).forEach(side::addUse);
      // Nothing reads the field, but what its initialiser calls may have an effect.
      if (side.uses.isEmpty() && initialiserCalls != null && initialiserCalls[version] != null) {
        side.addUse(initialiserCalls[version]);
      }
    }
  }

  /** Among the members that only this version has. */
  private void markUnused(int version) {
    List<ChangedMember> unused = new ArrayList<>(members);
    unused.removeIf(
        member ->
            member.kind == Kind.RESOURCE
                || member.side(1 - version).exists
                || !member.side(version).exists);
    int before;
    do {
      before = unused.size();
      Set<String> idle = new HashSet<>();
      unused.stream()
          .filter(member -> member.kind == Kind.METHOD)
          .forEach(member -> idle.addAll(member.side(version).uses.keySet()));
      unused.removeIf(member -> !idle.containsAll(users(member, version)));
    } while (unused.size() < before);
    for (ChangedMember member : unused) {
      member.isUnused = true;
      member.side(version).changedLines.clear();
    }
  }

  /** The methods that use a member. An empty key stands for a framework, or the JVM. */
  private Set<String> users(ChangedMember member, int version) {
    if (member.kind != Kind.METHOD) {
      return member.side(version).uses.keySet();
    }
    Version code = versions.get(version);
    ClassNode type = code.type(Version.ownerOf(member.key));
    MethodNode method = code.method(member.key);
    Set<String> users = references.get(version).callers(member.key);
    if (method.visibleAnnotations != null || SERIALISATION.contains(method.name)) {
      users.add("");
    } else if (code.overrides(type, method) || member.key.endsWith(STATIC_INITIALISER)) {
      if (versions.get(1 - version).type(type.name) != null) {
        users.add("");
      }
      // It is in use if the rest of its class is.
      for (MethodNode other : type.methods) {
        users.addAll(references.get(version).callers(type.name + "." + other.name + other.desc));
      }
    }
    return users;
  }

  /** A class is initialised once, so the code that uses what that did is what reads its fields. */
  private void followInitialisers(ChangedMember member, int version) {
    ChangedMember.Side side = member.side(version);
    References code = references.get(version);
    Set<String> methods = new LinkedHashSet<>(side.uses.keySet());
    for (int i = 0; i < CALLS_FROM_INITIALISER; i++) {
      new ArrayList<>(methods).forEach(method -> methods.addAll(code.callers(method)));
    }
    for (String method : methods) {
      if (method.endsWith(STATIC_INITIALISER)) {
        ClassNode type = code.version.type(Version.ownerOf(method));
        Initialisers parts =
            new Initialisers(new MethodCode(code.version, type, code.version.method(method)));
        boolean inBlock = parts.rest.stream().anyMatch(each -> leadsTo(each, side, methods));
        type.fields.stream()
            .filter(field -> (field.access & Opcodes.ACC_STATIC) != 0)
            .filter(
                field ->
                    inBlock
                        || parts.ofFields.getOrDefault(field.name, Collections.emptyList()).stream()
                            .anyMatch(each -> leadsTo(each, side, methods)))
            .flatMap(field -> code.readers(type.name + "." + field.name).stream())
            .collect(Collectors.toList())
            .forEach(side::addUse);
      }
    }
  }

  private static boolean leadsTo(
      Instruction instruction, ChangedMember.Side side, Set<String> methods) {
    return (instruction.opcode() != Opcodes.RETURN
            && side.uses
                .getOrDefault(instruction.method, Collections.emptySet())
                .contains(instruction.line))
        || methods.stream().anyMatch(instruction.text::endsWith);
  }
}
