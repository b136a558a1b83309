// Takes the place of Maven's builder, and answers Burnish's question instead of building.
package burnish.maven;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.inject.Inject;
import javax.inject.Named;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.internal.ProjectBuildList;
import org.apache.maven.lifecycle.internal.ReactorBuildStatus;
import org.apache.maven.lifecycle.internal.ReactorContext;
import org.apache.maven.lifecycle.internal.TaskSegment;
import org.apache.maven.lifecycle.internal.builder.Builder;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.apache.maven.toolchain.ToolchainManager;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;

@Named("burnish")
public final class Reporter implements Builder {
  @Inject LifecycleExecutor lifecycle;
  @Inject BuildPluginManager plugins;
  @Inject ProjectDependenciesResolver dependencies;
  @Inject RepositorySystem repositories;
  @Inject ToolchainManager toolchains;

  @Override
  public void build(
      MavenSession session,
      ReactorContext context,
      ProjectBuildList builds,
      List<TaskSegment> tasks,
      ReactorBuildStatus status) {
    Properties request = session.getUserProperties();
    String question = request.getProperty("burnish.question");
    Object answer = question.equals("resolve") ? resolve(session, request) : describe(session);
    if (question.equals("prefetch")) {
      answer = prefetch(session);
    }
    try {
      byte[] json = Json.write(answer).getBytes(StandardCharsets.US_ASCII);
      Files.write(Paths.get(request.getProperty("burnish.report")), json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object resolve(MavenSession session, Properties request) {
    Jars jars = new Jars(repositories, session, session.getTopLevelProject());
    boolean transitive = Boolean.parseBoolean(request.getProperty("burnish.transitive"));
    try {
      return Json.object(
          "problem", null, "jars", jars.named(request.getProperty("burnish.jars"), transitive));
    } catch (RepositoryException e) {
      return Json.object("problem", e.getMessage());
    }
  }

  /** Follows {@link #describe}, which resolves the dependencies and runs the generators. */
  private Object prefetch(MavenSession session) {
    for (MavenProject project : session.getProjects()) {
      session.setCurrentProject(project);
      new Prefetch(this, session, project).fetch();
    }
    return Json.object(
        "home", System.getProperty("maven.home"),
        "extension", session.getUserProperties().get("maven.ext.class.path"),
        "repository", session.getLocalRepository().getBasedir(),
        "files", Recorder.FILES);
  }

  private Object describe(MavenSession session) {
    // Maven then resolves a sibling to its output folder, so none has to be installed.
    for (MavenProject project : session.getProjects()) {
      project.addLifecyclePhase("compile");
      project.addLifecyclePhase("test-compile");
    }
    List<Object> modules = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      session.setCurrentProject(project);
      modules.add(new ModuleReport(this, session, project).make());
    }
    return modules;
  }
}
