package burnish.runner;

import burnish.common.Channel;
import burnish.common.Json;
import burnish.common.Tree;
import burnish.runner.operation.Operation;
import burnish.runner.operation.Session;
import burnish.runner.search.Search;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A disposable JVM for the project's code: tests, mutants and the search. */
public final class Runner implements Session {
  private final Channel channel;
  private final Tree tree = new Tree();
  private final ProjectClasses classes = new ProjectClasses();
  private final TestOperation tests = new TestOperation(classes);
  private final Health health = new Health();
  private final LibraryCaches caches = new LibraryCaches();
  private volatile boolean spoilt;

  private Runner(Channel channel) {
    this.channel = channel;
  }

  /** Called by {@code Boot}. */
  public static void serve() throws IOException, InterruptedException {
    Channel channel = new Channel();
    Runner runner = new Runner(channel);
    ExitWatch.install(channel::emit);
    channel.serve(runner::handle, runner.health::unloadClasses);
  }

  private JsonElement handle(String op, JsonObject params, JsonObject reply) throws Exception {
    switch (op) {
      case "sync":
        classes.forget(Json.strings(params, "remove"));
        classes.forget(params.getAsJsonObject("put").keySet());
        return tree.sync(params);
      case "tests":
        return run(tests, params, reply);
      case "search":
        return run(new Search(), params, reply);
      default:
        throw new IllegalArgumentException("Unknown operation " + op);
    }
  }

  private JsonElement run(Operation operation, JsonObject params, JsonObject reply)
      throws Exception {
    try {
      return operation.run(params, this);
    } finally {
      caches.clear();
      reply.add("wrote", Json.of(tree.tidy()));
      reply.addProperty("retire", spoilt || classes.nearlyFull() || health.worn());
    }
  }

  @Override
  public ClassLoader dependencies() {
    return ClassLoader.getSystemClassLoader();
  }

  @Override
  public List<Path> classFolders() {
    return classes.folders();
  }

  @Override
  public byte[] classBytes(String binaryName) {
    return classes.bytes(binaryName);
  }

  @Override
  public List<String> classNames() {
    return classes.names();
  }

  @Override
  public void emit(JsonObject event) {
    channel.emit(event);
  }

  @Override
  public boolean cancelled() {
    return channel.cancelled();
  }

  @Override
  public void retire() {
    spoilt = true;
  }
}
