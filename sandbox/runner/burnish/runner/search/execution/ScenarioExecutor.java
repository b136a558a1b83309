package burnish.runner.search.execution;

import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Fact.Aspect;
import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.instrumentation.Nondeterminism;
import burnish.runner.search.instrumentation.Platform;
import burnish.runner.search.instrumentation.StaticCalls;
import burnish.runner.search.instrumentation.StaticTraces;
import burnish.runner.search.instrumentation.Trace;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.VersionLoader;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.ScenarioRun;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.values.JavaType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.util.List;
import java.util.function.Supplier;

/** Runs scenarios, and counts the work that they take. */
public final class ScenarioExecutor {
  // A run costs about this many steps, whatever it does.
  private static final long OVERHEAD = 400;
  private static final long WORK_PER_FACT = 60;
  private static final int CONTROL_RUNS = 2;
  private static final int QUICK_RUNS = 6;

  /** How a scenario is run. */
  public enum Mode {
    PLAIN,
    /** With collections that cannot be changed, which are shorter to write. */
    READ_ONLY,
    /** Without the last call, to see what that changes. */
    SET_UP,
    /** With a look at the result's own value, and at nothing within it or around it. */
    GLANCE
  }

  /** In steps. Unlike time, it is the same whenever a search is repeated. */
  public long work;

  /** The steps that the code under test may take on a scenario. */
  public long allowance = 60_000;

  private final MemberCatalogue catalogue;
  private final Supervisor supervisor;
  private final Accidents accidents;

  public ScenarioExecutor(MemberCatalogue catalogue, Supervisor supervisor) {
    this.catalogue = catalogue;
    this.supervisor = supervisor;
    accidents = new Accidents(catalogue);
  }

  public Execution run(VersionLoader loader, Scenario scenario) {
    return run(loader, scenario, allowance);
  }

  public Execution run(VersionLoader loader, Scenario scenario, long steps) {
    return run(loader, scenario, Mode.PLAIN, steps, 0);
  }

  public Execution run(VersionLoader loader, Scenario scenario, Mode mode) {
    return run(loader, scenario, mode, allowance, 0);
  }

  /**
   * Marks the facts of an execution that do not hold on each of some further runs in {@code
   * control}, a loader of the same version with another past. Returns whether its ending holds.
   */
  public boolean checkStable(
      Execution execution, VersionLoader control, Scenario scenario, Mode mode) {
    return checkStable(execution, () -> control, scenario, mode);
  }

  /** With a loader for each of the further runs. */
  public boolean checkStable(
      Execution execution, Supplier<VersionLoader> control, Scenario scenario, Mode mode) {
    return checkStable(execution, control, scenario, mode, Nondeterminism.VARIANTS);
  }

  /** As {@link #checkStable}, with fewer runs, for a scenario that is checked in full later. */
  public boolean seemsStable(Execution execution, VersionLoader control, Scenario scenario) {
    return checkStable(execution, () -> control, scenario, Mode.PLAIN, QUICK_RUNS);
  }

  private boolean checkStable(
      Execution execution,
      Supplier<VersionLoader> control,
      Scenario scenario,
      Mode mode,
      int mostRuns) {
    boolean nondeterministic = execution.nondeterministic;
    long steps = Math.max(allowance, 2 * execution.steps);
    for (int variant = 1; variant <= (nondeterministic ? mostRuns : CONTROL_RUNS); variant++) {
      Execution rerun = run(control.get(), scenario, mode, steps, variant);
      nondeterministic |= rerun.nondeterministic;
      Fact ending = execution.facts.get(Fact.ENDING);
      execution.leavesStaticState |= rerun.leavesStaticState;
      if (rerun.ending != execution.ending
          || rerun.leavesStaticState
          || (ending != null && !ending.agreesWith(rerun.counterpart(ending)))) {
        return false;
      }
      for (Fact fact : execution.factsBeside(rerun)) {
        Fact other = rerun.counterpart(fact);
        if (other == null || !fact.agreesWith(other)) {
          execution.unstable.add(fact.key());
        }
      }
    }
    return true;
  }

  /** Whether the facts hold with collections from {@code List.of} and its like, in any order. */
  public boolean holdsReadOnly(
      VersionLoader loader, Scenario scenario, Execution execution, List<Fact> facts) {
    Execution rerun = run(loader, scenario, Mode.READ_ONLY);
    if (rerun.ending != execution.ending
        || !rerun.covered.equals(execution.covered)
        || !checkStable(rerun, loader, scenario, Mode.READ_ONLY)) {
      return false;
    }
    for (Fact fact : facts) {
      Fact other = rerun.counterpart(fact);
      // An argument is asserted on because some version changes it.
      boolean onArgument =
          scenario.act.parts.stream()
              .anyMatch(
                  part -> part instanceof Container && fact.actual.startsWith(scenario.mark(part)));
      if (onArgument
          || other == null
          || !fact.agreesWith(other)
          || rerun.unstable.contains(fact.key())) {
        return false;
      }
    }
    return true;
  }

  private Execution run(
      VersionLoader loader, Scenario scenario, Mode mode, long steps, int variant) {
    ScenarioRun run =
        new ScenarioRun(
            loader, scenario, mode == Mode.READ_ONLY, member -> supervisor.begin(loader, member));
    Execution execution = attempt(run, mode, steps, variant);
    execution.lastCalled = run.calling;
    boolean stopped = execution.ending == Ending.REFUSED || execution.ending == Ending.OUT_OF_STEPS;
    boolean byAccessor =
        stopped
            && !run.listening
            && loader.isSameVersion(catalogue.loader)
            && catalogue.distrust(run.calling);
    return byAccessor ? run(loader, scenario, mode, steps, variant) : execution;
  }

  private Execution attempt(ScenarioRun run, Mode mode, long steps, int variant) {
    Execution execution = new Execution();
    Thread.currentThread().setContextClassLoader(run.loader);
    Trace.clear();
    Trace.start(steps);
    Nondeterminism.start(variant);
    StaticCalls.take();
    // Two versions run on the same machine, and a test on any.
    boolean controlsTest = variant > 0 && !catalogue.request.comparing;
    StaticTraces.start(controlsTest);
    Platform.enter(controlsTest ? variant : 0);
    try {
      play(run, mode, execution);
    } catch (NoSuchMethodException | NoSuchFieldException | ClassNotFoundException e) {
      refuse(execution, "is not in every version");
    } catch (InvocationTargetException e) {
      execution.ending = Ending.NOT_SET_UP;
      execution.thrown = e.getCause();
    } catch (ReflectiveOperationException | RuntimeException | Error e) {
      // Collections call the project's hashCode and compareTo, and classes fail to initialise.
      execution.ending = Ending.NOT_SET_UP;
      execution.thrown = e;
    }
    supervisor.end();
    Platform.leave();
    execution.leavesStaticState = StaticTraces.stop();
    execution.wiringCallsMocks = run.wiringCallsMocks;
    return finish(execution);
  }

  private void play(ScenarioRun run, Mode mode, Execution execution)
      throws ReflectiveOperationException {
    Scenario scenario = run.scenario;
    Object receiver = scenario.subject == null ? null : run.value(scenario.subject);
    Object[] arguments = run.values(scenario.act.parts);
    Object result = null;
    Trace.endSetUp();
    try {
      result = mode == Mode.SET_UP ? null : scenario.act.apply(run, receiver, arguments);
      execution.ending = Ending.RETURNED;
      execution.add(new Fact(Kind.RETURNS, Fact.RESULT, ""));
    } catch (InvocationTargetException e) {
      recordThrow(e.getCause(), scenario.act.member, execution);
    }
    execution.covered = Trace.hits(false);
    execution.received = run.received;
    if (Trace.stop() == null && execution.isOrderly()) {
      run.listening = false;
      Trace.allow(allowance);
      if (mode == Mode.GLANCE) {
        new ValueObserver(catalogue, run, execution).glance(scenario.act.slot.type, result);
      } else {
        observe(run, result, execution);
      }
    }
  }

  private void recordThrow(Throwable thrown, Member called, Execution execution) {
    execution.thrown = thrown;
    boolean refusedNull =
        catalogue.request.judgesChange
            && thrown instanceof NullPointerException
            && Trace.hasRefusedNull();
    execution.ending =
        (refusedNull || accidents.isMeant(thrown, called)) ? Ending.REJECTED : Ending.CRASHED;
    Class<?> type = thrown.getClass();
    while (!catalogue.isAccessible(type)) {
      type = type.getSuperclass();
    }
    Fact fact = new Fact(Kind.THROWS, Fact.RESULT, JavaSource.name(type));
    fact.value = thrown;
    execution.add(fact);
    // The JDK's own messages change between releases, and name local variables.
    if ((Trace.wasRaised(thrown) || accidents.failedCheck(thrown)) && thrown.getMessage() != null) {
      String message = JavaSource.literal(thrown.getMessage());
      execution.add(new Fact(Kind.MESSAGE, Fact.MESSAGE, message));
    }
  }

  private void observe(ScenarioRun run, Object result, Execution execution)
      throws ReflectiveOperationException {
    Scenario scenario = run.scenario;
    ValueObserver observer = new ValueObserver(catalogue, run, execution);
    List<StaticCalls.Received> staticCalls = StaticCalls.take();
    boolean inFull = catalogue.request.judgesChange;
    if (inFull && execution.thrown != null) {
      observeException(execution, observer);
    }
    execution.observing = Aspect.RESULT;
    if (execution.ending == Ending.RETURNED && scenario.act.slot.type.raw != void.class) {
      observer.observe(Fact.RESULT, scenario.act.slot.type, result, 0);
    }
    execution.observing = Aspect.STATE;
    if (scenario.subject != null) {
      observer.observeState(scenario.subject);
      // What the subject was given may be a collaborator that it has changed.
      for (Node argument : scenario.subject.origin().parts) {
        observer.observeState(argument);
      }
    }
    for (Node argument : scenario.act.parts) {
      observer.observeState(argument);
    }
    if (scenario.isOfComponent()) {
      observer.observeWithin(scenario.subject);
    }
    observer.observeWithin(scenario.act);
    execution.observing = Aspect.CALLS;
    MockObserver calls = new MockObserver(run, execution, observer);
    if (!run.received.isEmpty()) {
      calls.observe();
    }
    if (inFull) {
      calls.observeStatic(staticCalls);
      new SharingObserver(run, execution).observe(result);
    }
  }

  /** Its message even if that is null, its cause, and the getters that the project gave it. */
  private void observeException(Execution execution, ValueObserver observer)
      throws ReflectiveOperationException {
    StackTraceElement[] stack = execution.thrown.getStackTrace();
    if (stack.length > 0 && catalogue.isInProject(stack[0].getClassName())) {
      String message = JavaSource.literal(execution.thrown.getMessage());
      execution.add(new Fact(Kind.MESSAGE, Fact.MESSAGE, message));
    }
    Throwable cause = execution.thrown.getCause();
    String clause =
        cause == null ? "gives no cause" : "gives the cause " + cause.getClass().getSimpleName();
    execution.add(Fact.clause(Aspect.EXCEPTION, "cause", clause));
    Class<?> own = catalogue.load(execution.thrown.getClass().getName());
    if (own != null && catalogue.isAccessible(own)) {
      observer.inspect("thrown", JavaType.of(own), execution.thrown, 1);
    }
  }

  private Execution finish(Execution execution) {
    execution.steps = Trace.steps();
    execution.reached = Trace.hits(true);
    execution.nondeterministic = Nondeterminism.wasUsed();
    work +=
        OVERHEAD
            + Math.min(execution.steps, Trace.limit())
            + WORK_PER_FACT * execution.facts.size();
    Trace.Stop stop = Trace.stop();
    Trace.start(Long.MAX_VALUE);
    if (stop != null && stop.getMessage() != null) {
      refuse(execution, stop.getMessage());
    } else if (stop != null || execution.thrown instanceof OutOfMemoryError) {
      execution.ending = Ending.OUT_OF_STEPS;
      execution.facts.clear();
    } else if (execution.ending == Ending.NOT_SET_UP) {
      execution.facts.clear();
    }
    return execution;
  }

  private static void refuse(Execution execution, String reason) {
    execution.ending = Ending.REFUSED;
    execution.reason = reason;
    execution.facts.clear();
  }
}
