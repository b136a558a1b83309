package burnish.runner;

import burnish.boot.Probes;
import burnish.common.Json;
import burnish.runner.operation.Session;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Reports tests as they run. A test method is one unit, with all its parameterized or dynamic runs,
 * which are counted as Surefire counts them.
 *
 * <p>Events are {@code plan} (the units to come), {@code start} and {@code end} (of a unit or of a
 * class around units), and {@code setup} (what ran between units).
 */
final class TestListener implements TestExecutionListener, AutoCloseable {
  private static final int MAX_FAILURES = 20;

  private final Session session;
  private final ProjectClasses classes;
  private final Failures failures;
  private final Watchdog watchdog;
  private final boolean reportHits;
  private final Deque<Running> running = new ArrayDeque<>();
  private final StaticState state;
  private final Set<String> failed = new HashSet<>();
  private TestPlan plan;
  private long setupStarted = System.nanoTime();

  /** A unit or a container that has started. */
  private static final class Running {
    final TestIdentifier id;
    final boolean isUnit;
    final long started = System.nanoTime();
    final JsonArray failures = new JsonArray();
    int runs;
    int skips;
    int failed;
    long steps;
    String reason;
    boolean aborted;

    Running(TestIdentifier id, boolean isUnit) {
      this.id = id;
      this.isUnit = isUnit;
    }
  }

  TestListener(Session session, ProjectClasses classes, StaticState state, boolean reportHits) {
    this.state = state;
    this.session = session;
    this.classes = classes;
    this.reportHits = reportHits;
    failures = new Failures(classes);
    watchdog = new Watchdog(session::cancelled, stack -> giveUp(failures.describe("time", stack)));
  }

  void limit(JsonObject limits) {
    watchdog.limit(limits);
  }

  /** The ids of the units and containers that have failed. */
  Set<String> failed() {
    return failed;
  }

  @Override
  public void testPlanExecutionStarted(TestPlan testPlan) {
    plan = testPlan;
    JsonArray units = new JsonArray();
    plan.getRoots().forEach(root -> forUnits(root, unit -> units.add(describe("unit", unit))));
    session.emit(Json.object("type", "plan", "units", units));
  }

  @Override
  public void executionStarted(TestIdentifier id) {
    if (inUnit()) {
      running.peek().steps += watchdog.restart(true);
      return;
    }
    endSetup(running.isEmpty() ? id : running.peek().id);
    running.push(new Running(id, isUnit(id)));
    session.emit(describe("start", id));
    watchdog.restart(isUnit(id));
  }

  @Override
  public void executionSkipped(TestIdentifier id, String reason) {
    if (inUnit()) {
      running.peek().runs++;
      running.peek().skips++;
    } else {
      forUnits(id, unit -> emitSkipped(unit, reason));
    }
  }

  @Override
  public void executionFinished(TestIdentifier id, TestExecutionResult result) {
    Running current = running.peek();
    String limit = watchdog.passedLimit();
    Throwable thrown = result.getThrowable().orElse(null);
    JsonObject failure = limit == null ? null : failures.describe(limit, watchdog.place());
    current.steps += watchdog.restart(current.isUnit);
    if (failure == null && result.getStatus() == TestExecutionResult.Status.FAILED) {
      failure = failures.describe(thrown);
    }
    if (failure != null) {
      fail(current, id, failure);
    } else if (id.isTest()) {
      current.runs++;
      current.skips += thrown == null ? 0 : 1;
    }
    if (failure == null && thrown != null) {
      current.reason = thrown.getMessage();
      current.aborted = true;
    }
    if (id.equals(current.id)) {
      end(running.pop(), Health.exhausted());
    } else if ("steps".equals(limit)) {
      // Only mutants and cancelled runs pass this limit, and neither needs more results.
      watchdog.drain();
    } else if (limit != null) {
      // The remaining runs of this method would most likely take as long.
      giveUp(null);
    }
  }

  /** For an error that JUnit does not survive. */
  void abandon(Throwable error) {
    String limit = error instanceof OutOfMemoryError ? "memory" : "steps";
    watchdog.restart(false);
    giveUp(failures.describe(limit, error.getStackTrace()));
  }

  @Override
  public void close() {
    watchdog.close();
  }

  /** Blames what is running and ends the JVM. The client runs the rest in another. */
  private void giveUp(JsonObject failure) {
    try {
      Running current = running.peek();
      if (current == null) {
        session.emit(ExitWatch.event());
      } else {
        if (failure != null) {
          fail(current, current.id, failure);
        }
        end(current, true);
      }
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void fail(Running current, TestIdentifier id, JsonObject failure) {
    failed.add(current.id.getUniqueId());
    current.runs++;
    current.failed++;
    if (!id.equals(current.id)) {
      failure.addProperty("case", id.getDisplayName());
    }
    if (current.failures.size() < MAX_FAILURES) {
      current.failures.add(failure);
    }
  }

  /** After a {@code last} one this JVM ends, and the client knows that it was no crash. */
  private void end(Running ended, boolean last) {
    if (!ended.isUnit) {
      endSetup(ended.id);
    }
    JsonObject event = describe("end", ended.id);
    event.addProperty("runs", ended.runs);
    event.addProperty("skips", ended.skips);
    event.addProperty("failed", ended.failed);
    event.addProperty("reason", ended.reason);
    event.addProperty("aborted", ended.aborted);
    event.addProperty("final", last);
    event.addProperty("steps", ended.steps);
    event.addProperty("seconds", (System.nanoTime() - ended.started) / 1e9);
    event.add("failures", ended.failures);
    if (reportHits && ended.isUnit) {
      event.add("hits", classes.masks(Probes.take()));
    }
    if (!last) {
      event.add("state", state.take());
    }
    session.emit(event);
    if (last) {
      Runtime.getRuntime().halt(0);
    }
    setupStarted = System.nanoTime();
    watchdog.restart(false);
  }

  private void endSetup(TestIdentifier container) {
    if (reportHits) {
      JsonObject event = describe("setup", container);
      event.addProperty("steps", Probes.steps());
      event.addProperty("seconds", (System.nanoTime() - setupStarted) / 1e9);
      event.add("hits", classes.masks(Probes.take()));
      event.add("initialisers", classes.masks(Probes.takeInitialisers()));
      session.emit(event);
      setupStarted = System.nanoTime();
    }
  }

  private void emitSkipped(TestIdentifier unit, String reason) {
    JsonObject event = describe("end", unit);
    event.addProperty("runs", 1);
    event.addProperty("skips", 1);
    event.addProperty("reason", reason);
    session.emit(event);
  }

  private boolean inUnit() {
    return !running.isEmpty() && running.peek().isUnit;
  }

  private static boolean isUnit(TestIdentifier id) {
    return id.isTest() || id.getSource().orElse(null) instanceof MethodSource;
  }

  private void forUnits(TestIdentifier id, Consumer<TestIdentifier> action) {
    if (isUnit(id)) {
      action.accept(id);
    } else {
      plan.getChildren(id).forEach(child -> forUnits(child, action));
    }
  }

  /** {@code suite} is the outermost class, which is the one to select to run it again. */
  private JsonObject describe(String type, TestIdentifier id) {
    String className = null;
    String suite = null;
    for (TestIdentifier at = id; at != null; at = plan.getParent(at).orElse(null)) {
      TestSource source = at.getSource().orElse(null);
      if (source instanceof ClassSource) {
        suite = ((ClassSource) source).getClassName();
        className = className == null ? suite : className;
      }
    }
    TestSource source = id.getSource().orElse(null);
    String method =
        source instanceof MethodSource
            ? ((MethodSource) source).getMethodName()
            : id.getDisplayName();
    return Json.object(
        "type",
        type,
        "id",
        id.getUniqueId(),
        "unit",
        isUnit(id),
        "suite",
        suite,
        "class",
        className,
        "method",
        isUnit(id) ? method : null);
  }
}
