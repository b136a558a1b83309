// Sorts the steps of a build into those that Burnish mirrors, runs on the host, or leaves out.
package burnish.maven;

import java.util.regex.Pattern;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

final class Steps {
  enum Role {
    /** Burnish does the same itself, from the step's configuration. */
    MIRRORED,
    /** It writes sources or resources, or sets properties, before anything is compiled. */
    GENERATOR,
    /** It checks, formats, measures or publishes, and no test depends on it. */
    IRRELEVANT,
    /** It may matter to the tests, but needs compiled classes or reaches outside the project. */
    UNMIRRORED
  }

  private static final Pattern MIRRORED =
      Pattern.compile(
          "maven-compiler-plugin:(compile|testCompile)"
              + "|maven-resources-plugin:(resources|testResources)|maven-surefire-plugin:test");
  private static final Pattern IRRELEVANT =
      Pattern.compile(
          "(?i).*("
              + "enforcer|checkstyle|spotless|format|fmt-|prettier|impsort|sortpom|tidy|rewrite-|license|-rat-|pmd"
              + "|spotbugs|findbugs|forbiddenapis|sniffer|modernizer|japicmp|revapi|jacoco|cobertura|clover|pitest"
              + "|cyclonedx|spdx|flatten|hook|javadoc|-source-|-clean-|-install-|-deploy-|-gpg-|-site-|-release-"
              + "|versions-|bnd-|-bundle-|moditect|native-|remote-resources|-artifact-|buildplan"
              + ").*:.*|.*:(check|validate|verify|lint|analyze|enforce|display).*");
  private static final Pattern OUTWARD =
      Pattern.compile(
          "(?i).*(frontend|docker|flyway|liquibase|sql-|wagon|-scm-|kotlin|gmaven|groovy|scala|aspectj).*:.*");
  private static final Pattern SCRIPT =
      Pattern.compile("(exec-maven-plugin|maven-antrun-plugin):.*");
  private static final Pattern GENERATING = Pattern.compile("generate-(test-)?(sources|resources)");
  private static final Pattern EARLY =
      Pattern.compile("validate|initialize|(generate|process)-(test-)?(sources|resources)");

  /** The sandbox has no git history, and only one JDK. */
  private static final Pattern NEEDS_HOST =
      Pattern.compile(".*(git-commit-id|buildnumber|toolchains).*:.*");

  /** Each formatter's artifact, and its goal that rewrites the sources. */
  private static final String[] FORMATTERS = {
    "spotless-maven-plugin:apply",
    "spring-javaformat-maven-plugin:apply",
    "fmt-maven-plugin:format",
    "formatter-maven-plugin:format"
  };

  private Steps() {}

  static boolean isLeftOutOffline(String name) {
    return IRRELEVANT.matcher(name).matches() || NEEDS_HOST.matcher(name).matches();
  }

  /** The goal that formats the sources, if the build runs a formatter; else null. */
  static String formatter(MavenProject project) {
    for (Plugin plugin : project.getBuildPlugins()) {
      for (String name : FORMATTERS) {
        if (name.startsWith(plugin.getArtifactId() + ":") && !plugin.getExecutions().isEmpty()) {
          String goal = name.substring(name.indexOf(':') + 1);
          // An execution may hold the configuration.
          return plugin.getKey() + ":" + goal + "@" + plugin.getExecutions().get(0).getId();
        }
      }
    }
    return null;
  }

  static Role role(MojoExecution step) {
    String name = step.getArtifactId() + ":" + step.getGoal();
    String phase = String.valueOf(step.getLifecyclePhase());
    if (MIRRORED.matcher(name).matches()) {
      return Role.MIRRORED;
    }
    if (IRRELEVANT.matcher(name).matches()) {
      return Role.IRRELEVANT;
    }
    // A script can do anything, so it runs only where it is declared to generate something.
    Pattern phases = SCRIPT.matcher(name).matches() ? GENERATING : EARLY;
    boolean generates = phases.matcher(phase).matches() && !OUTWARD.matcher(name).matches();
    return generates ? Role.GENERATOR : Role.UNMIRRORED;
  }
}
