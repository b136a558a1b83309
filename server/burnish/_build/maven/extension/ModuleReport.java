// Resolves one module, runs its generators, and reports how each step up to its tests is
// configured.
package burnish.maven;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.ReportPlugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyNode;

final class ModuleReport {
  /** Plugins whose settings matter although `mvn test` does not run them. */
  private static final List<String> CONSULTED =
      Arrays.asList(
          "org.apache.maven.plugins:maven-failsafe-plugin",
          "org.apache.maven.plugins:maven-pmd-plugin",
          "org.pitest:pitest-maven");

  /** What a filtered resource may ask of the project, besides its properties. */
  private static final String[] FACTS =
      ("groupId artifactId version name description url packaging inceptionYear"
              + " basedir organization.name organization.url scm.url scm.tag parent.groupId parent.artifactId"
              + " parent.version build.directory build.finalName build.outputDirectory"
              + " build.testOutputDirectory build.sourceDirectory build.testSourceDirectory")
          .split(" ");

  private final Reporter maven;
  private final MavenSession session;
  private final MavenProject project;
  private final Jars jars;
  private final Configuration expressions;

  ModuleReport(Reporter maven, MavenSession session, MavenProject project) {
    this.maven = maven;
    this.session = session;
    this.project = project;
    jars = new Jars(maven.repositories, session, project);
    expressions = new Configuration(session, new MojoExecution(null));
  }

  Map<String, Object> make() {
    Map<String, Object> report =
        Json.object(
            "name",
            project.getArtifactId(),
            "pom",
            project.getFile(),
            "packaging",
            project.getPackaging());
    Thread thread = Thread.currentThread();
    ClassLoader loader = thread.getContextClassLoader();
    try {
      if (project.getClassRealm() != null) {
        thread.setContextClassLoader(project.getClassRealm());
      }
      report.put("dependencies", dependencies());
      report.put("steps", steps());
      report.put("consulted", consulted());
      report.put("properties", properties());
      report.put("formatter", Steps.formatter(project));
      report.put("javac", javac(maven.toolchains.getToolchainFromBuildContext("jdk", session)));
    } catch (Exception e) {
      report.put("problem", e.getMessage() == null ? e.toString() : e.getMessage());
    } finally {
      thread.setContextClassLoader(loader);
    }
    return report;
  }

  private List<Object> dependencies() throws DependencyResolutionException {
    DependencyNode graph =
        maven
            .dependencies
            .resolve(
                new DefaultDependencyResolutionRequest(project, session.getRepositorySession()))
            .getDependencyGraph();
    Set<Artifact> artifacts = new LinkedHashSet<>();
    RepositoryUtils.toArtifacts(
        artifacts, graph.getChildren(), Collections.singletonList(project.getId()), null);
    project.setResolvedArtifacts(artifacts);
    project.setArtifactFilter(artifact -> true);
    List<Object> listed = new ArrayList<>();
    for (Artifact artifact : artifacts) {
      if (artifact.getArtifactHandler().isAddedToClasspath()) {
        listed.add(
            Json.object(
                "name", artifact.getGroupId() + ":" + artifact.getArtifactId(),
                "version", artifact.getBaseVersion(),
                "scope", artifact.getScope(),
                "file", artifact.getFile()));
      }
    }
    return listed;
  }

  private List<Object> steps() throws Exception {
    List<Object> steps = new ArrayList<>();
    for (MojoExecution step :
        maven.lifecycle.calculateExecutionPlan(session, "test").getMojoExecutions()) {
      Steps.Role role = Steps.role(step);
      if (role == Steps.Role.IRRELEVANT) {
        continue;
      }
      Configuration evaluated = new Configuration(session, step);
      Map<String, Object> report = plugin(step.getPlugin(), evaluated, step.getConfiguration());
      report.putAll(
          Json.object(
              "goal", step.getGoal(),
              "id", step.getExecutionId(),
              "phase", String.valueOf(step.getLifecyclePhase()),
              "role", role.name().toLowerCase(Locale.ROOT)));
      if (role == Steps.Role.GENERATOR) {
        report.put("failure", run(step));
      } else if (step.getArtifactId().equals("maven-compiler-plugin")) {
        report.put(
            "jars", processors(step.getConfiguration().getChild("annotationProcessorPaths")));
      } else if (role == Steps.Role.MIRRORED) {
        report.put("loaded", loaded(step));
      }
      steps.add(report);
    }
    return steps;
  }

  /** Returns why it failed, or null. What else the module has can still be checked. */
  private String run(MojoExecution step) {
    try {
      maven.plugins.executeMojo(session, step);
      return null;
    } catch (Exception | LinkageError e) {
      return String.valueOf(e.getMessage());
    }
  }

  /** The properties that a step reads from files, or from a block of text in its configuration. */
  private Properties loaded(MojoExecution step) throws IOException {
    Xpp3Dom settings = step.getConfiguration();
    List<String> files = new ArrayList<>();
    Properties loaded = new Properties();
    if (step.getGoal().equals("test")) {
      files.add(text(settings, "systemPropertiesFile"));
      Xpp3Dom provider = settings.getChild("properties");
      String parameters = provider == null ? null : text(provider, "configurationParameters");
      loaded.load(new StringReader(parameters == null ? "" : parameters));
    } else {
      files.addAll(project.getBuild().getFilters());
      Xpp3Dom filters = settings.getChild("filters");
      for (Xpp3Dom filter : filters == null ? new Xpp3Dom[0] : filters.getChildren()) {
        files.add(filter.getValue());
      }
    }
    for (String name : files) {
      Path file = name == null ? null : project.getBasedir().toPath().resolve(name);
      if (file != null && Files.isRegularFile(file)) {
        loaded.load(new ByteArrayInputStream(Files.readAllBytes(file)));
      }
    }
    return loaded;
  }

  private Object processors(Xpp3Dom paths) throws RepositoryException {
    List<Dependency> wanted = new ArrayList<>();
    for (Xpp3Dom path : paths == null ? new Xpp3Dom[0] : paths.getChildren()) {
      wanted.add(
          jars.dependency(
              text(path, "groupId"),
              text(path, "artifactId"),
              text(path, "version"),
              text(path, "classifier")));
    }
    return jars.withDependencies(wanted, project.getRemoteProjectRepositories());
  }

  private String text(Xpp3Dom parent, String name) {
    Xpp3Dom child = parent.getChild(name);
    Object value = child == null ? null : expressions.evaluate(child.getValue());
    return value == null ? null : value.toString();
  }

  private List<Object> consulted() throws RepositoryException {
    List<Object> reports = new ArrayList<>();
    for (String key : CONSULTED) {
      Plugin plugin = declared(key);
      if (plugin == null) {
        continue;
      }
      // An execution's configuration already has the plugin's own merged into it.
      Object settings =
          plugin.getExecutions().stream()
              .map(execution -> execution.getConfiguration())
              .filter(configuration -> configuration != null)
              .findFirst()
              .orElse(plugin.getConfiguration());
      Map<String, Object> report = plugin(plugin, expressions, (Xpp3Dom) settings);
      if (plugin.getArtifactId().equals("maven-pmd-plugin")) {
        List<org.apache.maven.model.Dependency> rules = new ArrayList<>(plugin.getDependencies());
        rules.removeIf(one -> one.getGroupId().equals("net.sourceforge.pmd"));
        report.put("jars", jars.ofPlugin(rules));
      }
      reports.add(report);
    }
    return reports;
  }

  private Plugin declared(String key) {
    Plugin plugin = project.getPlugin(key);
    if (plugin == null && project.getModel().getReporting() != null) {
      ReportPlugin reporting = project.getModel().getReporting().getReportPluginsAsMap().get(key);
      if (reporting != null) {
        plugin = new Plugin();
        plugin.setArtifactId(reporting.getArtifactId());
        plugin.setConfiguration(reporting.getConfiguration());
      }
    }
    if (plugin == null && project.getPluginManagement() != null) {
      plugin = project.getPluginManagement().getPluginsAsMap().get(key);
    }
    return plugin;
  }

  private static Map<String, Object> plugin(
      Plugin plugin, Configuration configuration, Xpp3Dom settings) {
    List<String> dependencies = new ArrayList<>();
    plugin.getDependencies().forEach(one -> dependencies.add(one.getArtifactId()));
    return Json.object(
        "plugin", plugin.getArtifactId(),
        "version", String.valueOf(plugin.getVersion()),
        "dependencies", dependencies,
        "configuration", configuration.tree(settings));
  }

  private Map<Object, Object> properties() {
    Map<Object, Object> properties = new LinkedHashMap<>(new TreeMap<>(project.getProperties()));
    properties.putAll(session.getUserProperties());
    properties
        .keySet()
        .removeIf(name -> name.toString().matches("burnish\\..*|maven\\.ext\\.class\\.path"));
    // A password from settings.xml is the user's, and must not reach the sandbox.
    session
        .getSettings()
        .getProfiles()
        .forEach(
            profile ->
                profile.getProperties().stringPropertyNames().stream()
                    .filter(name -> name.matches("(?i).*(pass|secret|token|key|credential).*"))
                    .forEach(properties::remove));
    for (String fact : FACTS) {
      Object value = expressions.evaluate("${project." + fact + "}");
      if (value != null) {
        properties.put("project." + fact, value);
        properties.put("pom." + fact, value);
      }
    }
    properties.put("basedir", project.getBasedir());
    return properties;
  }

  private static String javac(Toolchain toolchain) {
    return toolchain == null ? null : toolchain.findTool("javac");
  }
}
