package burnish.runner.search.project;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;

/**
 * One version of the project, loaded by itself. Scenarios name the types and members of the first
 * loader, and each loader finds its own.
 */
public final class VersionLoader extends URLClassLoader {
  public final MockClasses mockClasses = new MockClasses(this);

  private final ProjectCode project;
  private final Map<String, byte[]> replaced;
  private final ReplacedResources resources;
  private final Map<Member, Member> members = new HashMap<>();

  /** {@code replaced} holds instrumented classes that stand in for the project's. */
  public VersionLoader(ProjectCode project, Map<String, byte[]> replaced) {
    this(project, replaced, new ReplacedResources(Collections.emptyMap()));
  }

  /** In {@code replaced}, null stands for a class that this version lacks. */
  public VersionLoader(
      ProjectCode project, Map<String, byte[]> replaced, ReplacedResources resources) {
    super(
        project.session.classFolders().stream().map(VersionLoader::url).toArray(URL[]::new),
        project.session.dependencies());
    this.project = project;
    this.replaced = replaced;
    this.resources = resources;
  }

  /** The same version, with its static state reset. */
  public VersionLoader afresh() {
    return new VersionLoader(project, replaced, resources);
  }

  public boolean isSameVersion(VersionLoader other) {
    return replaced == other.replaced;
  }

  @Override
  public URL findResource(String name) {
    return resources.replaces(name) ? resources.find(name) : super.findResource(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    if (!resources.replaces(name)) {
      return super.findResources(name);
    }
    URL found = resources.find(name);
    return Collections.enumeration(
        found == null ? Collections.emptyList() : Collections.singletonList(found));
  }

  public Class<?> own(Class<?> type) throws ClassNotFoundException {
    boolean shared =
        !(type.getClassLoader() instanceof VersionLoader) || type.getClassLoader() == this;
    return shared ? type : Class.forName(type.getName(), false, this);
  }

  public Member own(Member member) throws ReflectiveOperationException {
    Member own = members.get(member);
    if (own == null) {
      own = find(member);
      if (own.getDeclaringClass().getClassLoader() != null) {
        ((AccessibleObject) own).setAccessible(true);
      }
      members.put(member, own);
    }
    return own;
  }

  Class<?> define(String name, byte[] bytes) {
    project.classesDefined.incrementAndGet();
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      } else if (name.startsWith("burnish.runner.search.")) {
        return VersionLoader.class.getClassLoader().loadClass(name);
      } else if (replaced.get(name) != null) {
        return define(name, replaced.get(name));
      } else if (replaced.containsKey(name)) {
        throw new ClassNotFoundException(name);
      }
      return project.has(name) ? define(name, project.guarded(name)) : getParent().loadClass(name);
    }
  }

  private Member find(Member member) throws ReflectiveOperationException {
    Class<?> owner = own(member.getDeclaringClass());
    if (member instanceof Field) {
      return owner.getDeclaredField(member.getName());
    }
    Class<?>[] parameters = ((Executable) member).getParameterTypes();
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = own(parameters[i]);
    }
    if (member instanceof Constructor) {
      return owner.getDeclaredConstructor(parameters);
    }
    return findMethod(owner, member.getName(), parameters);
  }

  /** A change may have left the method to a superclass. */
  private static Method findMethod(Class<?> owner, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    try {
      return owner.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      return owner.getMethod(name, parameters);
    }
  }

  private static URL url(Path folder) {
    try {
      return folder.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
