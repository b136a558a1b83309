package burnish.runner;

import burnish.boot.MutantSwitches;
import burnish.boot.Probes;
import burnish.runner.messages.RunTests.Batch;
import burnish.runner.messages.TestEvent;
import burnish.runner.messages.TestEvent.Between;
import burnish.runner.messages.TestEvent.End;
import burnish.runner.messages.TestEvent.Node;
import burnish.runner.messages.Thrown;
import burnish.runner.operation.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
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
  private boolean hasStoppedOne;
  private TestPlan plan;
  private long setupStarted = System.nanoTime();

  /** A unit or a container that has started. */
  private static final class Running {
    final TestIdentifier id;
    final boolean isUnit;
    final long started = System.nanoTime();
    final End end = new End();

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

  void limit(Batch batch) {
    watchdog.limit(batch);
  }

  /** The ids of the units and containers that have failed. */
  Set<String> failed() {
    return failed;
  }

  /** Whether code was stopped at some arbitrary point. Running out of steps is only a throw. */
  boolean hasStoppedOne() {
    return hasStoppedOne;
  }

  @Override
  public void testPlanExecutionStarted(TestPlan testPlan) {
    plan = testPlan;
    if (reportHits) {
      List<Node> units = new ArrayList<>();
      plan.getRoots().forEach(root -> forUnits(root, unit -> units.add(nodeOf(unit))));
      emit(event -> event.plan = units);
    }
  }

  @Override
  public void executionStarted(TestIdentifier id) {
    if (isCancelled()) {
      return;
    }
    if (inUnit()) {
      running.peek().end.steps += watchdog.restart(true);
      return;
    }
    endSetup(running.isEmpty() ? id : running.peek().id);
    running.push(new Running(id, isUnit(id)));
    if (isNews(id)) {
      emit(event -> event.start = nodeOf(id));
    }
    watchdog.restart(isUnit(id));
  }

  @Override
  public void executionSkipped(TestIdentifier id, String reason) {
    if (isCancelled()) {
      return;
    }
    if (inUnit()) {
      running.peek().end.runs++;
      running.peek().end.skips++;
    } else {
      forUnits(id, unit -> emitSkipped(unit, reason));
    }
  }

  @Override
  public void executionFinished(TestIdentifier id, TestExecutionResult result) {
    if (isCancelled()) {
      return;
    }
    Running current = running.peek();
    String limit = watchdog.passedLimit();
    hasStoppedOne |= "time".equals(limit);
    Throwable thrown = result.getThrowable().orElse(null);
    Thrown failure = limit == null ? null : failures.describe(limit, watchdog.place());
    current.end.steps += watchdog.restart(current.isUnit);
    if (failure == null && result.getStatus() == TestExecutionResult.Status.FAILED) {
      failure = failures.describe(thrown);
      // JUnit makes a test's instance before it says that the test has started.
      failure.limit = watchdog.isDraining() ? "steps" : null;
    }
    if (failure != null) {
      fail(current, id, failure);
    } else if (id.isTest()) {
      current.end.runs++;
      current.end.skips += thrown == null ? 0 : 1;
    }
    if (failure == null && thrown != null) {
      current.end.reason = thrown.getMessage();
      current.end.aborted = true;
    }
    if (id.equals(current.id)) {
      end(running.pop(), Health.exhausted());
    } else if ("time".equals(limit)) {
      // The remaining runs of this method would most likely take as long.
      giveUp(null);
    }
    if ("steps".equals(limit)) {
      // Only a mutant passes this limit, and it needs no more results.
      watchdog.drain();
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

  /** Nobody hears of the tests that are left, which the watchdog stops at their first step. */
  private boolean isCancelled() {
    boolean isCancelled = session.cancelled();
    hasStoppedOne |= isCancelled && watchdog.passedLimit() != null;
    return isCancelled;
  }

  /** Blames what is running and ends the JVM. The client runs the rest in another. */
  private void giveUp(Thrown failure) {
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

  private void fail(Running current, TestIdentifier id, Thrown failure) {
    failed.add(current.id.getUniqueId());
    current.end.runs++;
    current.end.failed++;
    if (!id.equals(current.id)) {
      failure.caseName = id.getDisplayName();
    }
    if (current.end.failures.size() < MAX_FAILURES) {
      current.end.failures.add(failure);
    }
  }

  /** After a {@code last} one this JVM ends, and the client knows that it was no crash. */
  private void end(Running ended, boolean last) {
    if (!ended.isUnit) {
      endSetup(ended.id);
    }
    End end = ended.end;
    end.node = nodeOf(ended.id);
    end.isLast = last;
    end.seconds = (System.nanoTime() - ended.started) / 1e9;
    if (reportHits && ended.isUnit) {
      end.hits = classes.masks(Probes.take());
    } else if (ended.isUnit) {
      end.switches = MutantSwitches.takeUsed();
    }
    if (!last) {
      end.statics = state.take();
    }
    if (isNews(ended.id) || last || end.failed > 0 || !end.statics.used.isEmpty()) {
      emit(event -> event.end = end);
    }
    if (last) {
      Runtime.getRuntime().halt(0);
    }
    setupStarted = System.nanoTime();
    watchdog.restart(false);
  }

  private void endSetup(TestIdentifier container) {
    if (reportHits) {
      Between between = new Between();
      between.id = container.getUniqueId();
      between.steps = Probes.steps();
      between.seconds = (System.nanoTime() - setupStarted) / 1e9;
      between.hits = classes.masks(Probes.take());
      between.initialisers = classes.masks(Probes.takeInitialisers());
      emit(event -> event.between = between);
      setupStarted = System.nanoTime();
    }
  }

  private void emitSkipped(TestIdentifier unit, String reason) {
    End end = new End();
    end.node = nodeOf(unit);
    end.runs = 1;
    end.skips = 1;
    end.reason = reason;
    emit(event -> event.end = end);
  }

  private void emit(Consumer<TestEvent> fill) {
    TestEvent event = new TestEvent();
    fill.accept(event);
    session.emit(event);
  }

  /** For a mutant's few quick tests, the engines around them would be a third of all events. */
  private boolean isNews(TestIdentifier id) {
    return reportHits || id.getParentId().isPresent();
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

  private Node nodeOf(TestIdentifier id) {
    Node node = new Node();
    node.id = id.getUniqueId();
    node.isUnit = isUnit(id);
    for (TestIdentifier at = id; at != null; at = plan.getParent(at).orElse(null)) {
      TestSource source = at.getSource().orElse(null);
      if (source instanceof ClassSource) {
        node.suite = ((ClassSource) source).getClassName();
        node.className = node.className == null ? node.suite : node.className;
      }
    }
    TestSource source = id.getSource().orElse(null);
    if (source instanceof MethodSource) {
      node.method = ((MethodSource) source).getMethodName();
    } else if (node.isUnit) {
      node.method = id.getDisplayName();
    }
    return node;
  }
}
