package burnish.runner.search.project;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The resources in which a version differs from the project, served from memory. */
public final class ReplacedResources extends URLStreamHandler {
  private final Map<String, byte[]> contents;
  private final Set<String> asked = ConcurrentHashMap.newKeySet();

  /** Null stands for a resource that the version lacks. */
  public ReplacedResources(Map<String, byte[]> contents) {
    this.contents = contents;
  }

  public boolean wasAskedFor(String name) {
    return asked.contains(name);
  }

  boolean replaces(String name) {
    return contents.containsKey(name);
  }

  URL find(String name) {
    asked.add(name);
    try {
      return contents.get(name) == null ? null : new URL("memory", null, -1, "/" + name, this);
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  @Override
  protected URLConnection openConnection(URL url) {
    return new URLConnection(url) {
      @Override
      public void connect() {}

      @Override
      public InputStream getInputStream() {
        return new ByteArrayInputStream(contents.get(url.getFile().substring(1)));
      }
    };
  }
}
