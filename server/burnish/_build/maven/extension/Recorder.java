// Notes each file that Maven takes from its local repository.
package burnish.maven;

import java.io.File;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import javax.inject.Named;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.eclipse.aether.RepositoryEvent;

@Named("burnish")
public final class Recorder extends AbstractEventSpy {
  static final Set<File> FILES = new ConcurrentSkipListSet<>();

  @Override
  public void onEvent(Object event) {
    if (event instanceof RepositoryEvent && ((RepositoryEvent) event).getFile() != null) {
      FILES.add(((RepositoryEvent) event).getFile());
    }
  }
}
