// Resolves jars that are not dependencies of a module, through that module's repositories.
package burnish.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.DependencyManagement;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;

final class Jars {
  private final RepositorySystem system;
  private final RepositorySystemSession session;
  private final MavenProject project;

  Jars(RepositorySystem system, MavenSession session, MavenProject project) {
    this.system = system;
    this.session = session.getRepositorySession();
    this.project = project;
  }

  /** {@code names} holds group:artifact:version[:classifier], with commas between. */
  List<File> named(String names, boolean transitive) throws RepositoryException {
    List<Dependency> wanted = new ArrayList<>();
    for (String name : names.split(",")) {
      String[] parts = name.split(":");
      wanted.add(dependency(parts[0], parts[1], parts[2], parts.length > 3 ? parts[3] : ""));
    }
    if (transitive) {
      return withDependencies(wanted, project.getRemoteProjectRepositories());
    }
    List<ArtifactRequest> requests =
        wanted.stream()
            .map(
                one ->
                    new ArtifactRequest(
                        one.getArtifact(), project.getRemoteProjectRepositories(), null))
            .collect(Collectors.toList());
    return files(system.resolveArtifacts(session, requests));
  }

  /** A jar that a plugin's configuration names. With no version, it takes the managed one. */
  Dependency dependency(String group, String artifact, String version, String classifier) {
    DependencyManagement management = project.getDependencyManagement();
    if (version == null && management != null) {
      version =
          management.getDependencies().stream()
              .filter(one -> one.getGroupId().equals(group) && one.getArtifactId().equals(artifact))
              .map(one -> one.getVersion())
              .findFirst()
              .orElse(null);
    }
    return new Dependency(
        new DefaultArtifact(group, artifact, classifier, "jar", version), "runtime");
  }

  List<File> ofPlugin(List<org.apache.maven.model.Dependency> declared) throws RepositoryException {
    List<Dependency> wanted =
        declared.stream()
            .map(one -> RepositoryUtils.toDependency(one, session.getArtifactTypeRegistry()))
            .collect(Collectors.toList());
    return withDependencies(wanted, project.getRemotePluginRepositories());
  }

  List<File> withDependencies(List<Dependency> wanted, List<RemoteRepository> from)
      throws RepositoryException {
    CollectRequest graph = new CollectRequest(wanted, Collections.<Dependency>emptyList(), from);
    return files(
        system
            .resolveDependencies(session, new DependencyRequest(graph, null))
            .getArtifactResults());
  }

  private static List<File> files(List<ArtifactResult> results) {
    return results.stream()
        .map(result -> result.getArtifact().getFile())
        .collect(Collectors.toList());
  }
}
