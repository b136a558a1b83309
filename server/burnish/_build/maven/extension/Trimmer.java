// In the sandbox, takes out of the build what no test depends on and what would need the network.
package burnish.maven;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.inject.Named;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;

@Named("burnish")
public final class Trimmer extends AbstractMavenLifecycleParticipant {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("[@$]\\{(\\w*[aA]rg\\w*|jacoco[\\w.]*)\\}");

  @Override
  public void afterProjectsRead(MavenSession session) {
    if (session.getUserProperties().containsKey("burnish.trim")) {
      session.getProjects().forEach(Trimmer::trim);
    }
  }

  private static void trim(MavenProject project) {
    for (Plugin plugin : project.getBuildPlugins()) {
      plugin
          .getExecutions()
          .forEach(
              execution ->
                  execution
                      .getGoals()
                      .removeIf(
                          goal -> Steps.isLeftOutOffline(plugin.getArtifactId() + ":" + goal)));
      plugin.getExecutions().removeIf(execution -> execution.getGoals().isEmpty());
      if (plugin.getArtifactId().equals("maven-surefire-plugin")) {
        // JaCoCo would have set these.
        Matcher placeholder = PLACEHOLDER.matcher(String.valueOf(plugin.getConfiguration()));
        while (placeholder.find()) {
          project.getProperties().putIfAbsent(placeholder.group(1), "");
        }
      }
    }
  }
}
