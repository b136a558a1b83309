package burnish.runner.search.project;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What a type or a member is for, as far as its declaration tells. */
public final class Declarations {
  private static final List<String> INJECTING =
      Arrays.asList("Autowired", "Inject", "Resource", "PersistenceContext", "EJB", "Value");
  private static final List<String> COMPONENTS =
      Arrays.asList(
          "Service", "Component", "Repository", "Singleton", "ApplicationScoped", "Stateless");
  private static final Pattern COLLABORATOR =
      Pattern.compile(".+(Service|Repository|Client|Gateway|Dao|DAO|Sender|Publisher)");

  private Declarations() {}

  public static boolean needsReceiver(Member member) {
    return !(member instanceof Constructor) && !Modifier.isStatic(member.getModifiers());
  }

  static boolean isInjected(Field field) {
    return hasAnnotation(field, INJECTING);
  }

  /** Whether a person would mock this class, though it could be built. */
  public static boolean isCollaborator(Class<?> type) {
    return hasAnnotation(type, COMPONENTS) || COLLABORATOR.matcher(type.getSimpleName()).matches();
  }

  public static boolean isRecord(Class<?> type) {
    return type.getSuperclass() != null
        && "java.lang.Record".equals(type.getSuperclass().getName());
  }

  /**
   * Whether it is the {@code toString}, {@code equals} or {@code hashCode} that a record is given.
   */
  static boolean isGenerated(Executable member) {
    return isRecord(member.getDeclaringClass())
        && Modifier.isFinal(member.getModifiers())
        && member.getName().matches("toString|equals|hashCode");
  }

  /** Whether a class in a test could extend it. */
  public static boolean isOpen(Class<?> type) {
    boolean jdkClass = type.getClassLoader() == null && !type.isInterface();
    return !Modifier.isFinal(type.getModifiers()) && !jdkClass && !type.isEnum() && !isSealed(type);
  }

  private static boolean isSealed(Class<?> type) {
    try {
      return (Boolean) Class.class.getMethod("isSealed").invoke(type);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  private static boolean hasAnnotation(AnnotatedElement element, List<String> names) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(annotation -> names.contains(annotation.annotationType().getSimpleName()));
  }
}
