import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs whole suites on class files as they are, and shares no code with Burnish. Each line of the
 * file given holds a classpath and then test classes. Each line printed names what failed.
 */
public final class PlainSuite {
  private PlainSuite() {}

  public static void main(String[] arguments) throws Exception {
    for (String line : Files.readAllLines(Path.of(arguments[0]))) {
      Properties properties = (Properties) System.getProperties().clone();
      System.out.println(String.join(" ", failures(List.of(line.split("\t", -1)))));
      System.setProperties(properties);
    }
  }

  private static List<String> failures(List<String> job) throws Exception {
    List<URL> folders = new ArrayList<>();
    for (String folder : job.get(0).split(File.pathSeparator, -1)) {
      folders.add(Path.of(folder).toUri().toURL());
    }
    try (URLClassLoader loader = new URLClassLoader(folders.toArray(new URL[0]))) {
      Thread.currentThread().setContextClassLoader(loader);
      LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
      for (String name : job.subList(1, job.size())) {
        request.selectors(DiscoverySelectors.selectClass(loader.loadClass(name)));
      }
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create().execute(request.build(), listener);
      return listener.getSummary().getFailures().stream().map(PlainSuite::name).toList();
    }
  }

  private static String name(TestExecutionSummary.Failure failure) {
    Object source = failure.getTestIdentifier().getSource().orElseThrow();
    return source instanceof MethodSource method
        ? method.getClassName() + "#" + method.getMethodName()
        : ((ClassSource) source).getClassName() + "#";
  }
}
