// Fetches what `mvn test` and the formatter would, so that they can then run offline.
package burnish.maven;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

final class Prefetch {
  private static final String[] PROVIDERS = {
    "junit-platform", "junit3", "junit4", "junit47", "testng"
  };
  // Surefire 3.6 has this version in its code.
  private static final String TESTNG_ENGINE = "org.junit.support:testng-engine:1.1.0";

  private final Reporter maven;
  private final MavenSession session;
  private final MavenProject project;

  Prefetch(Reporter maven, MavenSession session, MavenProject project) {
    this.maven = maven;
    this.session = session;
    this.project = project;
  }

  void fetch() {
    attempt(
        () -> {
          for (MojoExecution step : steps("test")) {
            if (Steps.role(step) != Steps.Role.IRRELEVANT) {
              attempt(() -> fetch(step));
            }
          }
        });
    String formatter = Steps.formatter(project);
    if (formatter != null) {
      // It chooses its libraries only when it runs.
      attempt(
          () -> {
            for (MojoExecution step : steps(formatter)) {
              maven.plugins.executeMojo(session, step);
            }
          });
    }
  }

  private List<MojoExecution> steps(String task) throws Exception {
    return maven.lifecycle.calculateExecutionPlan(session, task).getMojoExecutions();
  }

  private void fetch(MojoExecution step) throws Exception {
    ClassLoader plugin =
        maven.plugins.getPluginRealm(session, step.getMojoDescriptor().getPluginDescriptor());
    if (step.getArtifactId().equals("maven-surefire-plugin")) {
      Jars jars = new Jars(maven.repositories, session, project);
      for (String name : surefireNeeds(step.getVersion(), ownJUnit(plugin))) {
        attempt(() -> jars.named(name, true));
      }
    }
  }

  /** Surefire adds a provider, and those parts of JUnit that the project leaves out. */
  private List<String> surefireNeeds(String version, String ownJUnit) {
    List<String> names = new ArrayList<>();
    for (String provider : PROVIDERS) {
      names.add("org.apache.maven.surefire:surefire-" + provider + ":" + version);
    }
    String junit = ownJUnit;
    for (Artifact jar : project.getArtifacts()) {
      if (jar.getArtifactId().equals("junit-platform-commons")) {
        names.add("org.junit.platform:junit-platform-launcher:" + jar.getVersion());
      } else if (jar.getArtifactId().equals("junit-jupiter-api")) {
        junit = jar.getVersion();
      } else if (jar.getArtifactId().equals("testng") && ownJUnit != null) {
        names.add(TESTNG_ENGINE);
      }
    }
    if (junit != null) {
      names.add("org.junit.jupiter:junit-jupiter-engine:" + junit);
      names.add("org.junit.vintage:junit-vintage-engine:" + junit);
    }
    return names;
  }

  /** The JUnit on which Surefire runs JUnit 4 and TestNG, from 3.6 on. Before that, null. */
  private static String ownJUnit(ClassLoader plugin) throws IOException {
    Properties stated = new Properties();
    try (InputStream file = plugin.getResourceAsStream("surefire.junit.version.properties")) {
      if (file != null) {
        stated.load(file);
      }
    }
    return stated.getProperty("junit.version");
  }

  private interface Work {
    void run() throws Exception;
  }

  private static void attempt(Work work) {
    try {
      work.run();
    } catch (Exception | LinkageError e) {
      // If the build does need it, Maven names it when it runs offline.
      System.out.println("Not fetched: " + e);
    }
  }
}
