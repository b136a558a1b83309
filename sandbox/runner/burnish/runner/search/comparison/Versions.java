package burnish.runner.search.comparison;

import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.ScenarioExecutor;
import burnish.runner.search.execution.ScenarioExecutor.Mode;
import burnish.runner.search.project.VersionLoader;
import burnish.runner.search.scenarios.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The versions that are compared, the present one first. Tells real differences from chance. */
final class Versions {
  private static final long SPARE_STEPS = 50_000;
  private static final int STEP_FACTOR = 50;
  // A version that is merely slower gets this many steps to finish.
  private static final long PATIENT_STEPS = 5_000_000;

  /** Gives a loader for a version. */
  interface Source {
    VersionLoader get(int version);
  }

  private final ScenarioExecutor executor;
  private final List<VersionLoader> loaders;
  private final List<VersionLoader> controls = new ArrayList<>();

  Versions(ScenarioExecutor executor, List<VersionLoader> loaders) {
    this.executor = executor;
    this.loaders = new ArrayList<>(loaders);
    loaders.forEach(loader -> controls.add(loader.afresh()));
  }

  int size() {
    return loaders.size();
  }

  VersionLoader present() {
    return loaders.get(0);
  }

  /** Gives all versions the same static state again. */
  void reload() {
    loaders.replaceAll(VersionLoader::afresh);
  }

  /** Runs another version on a scenario that the present one has just run. May be by chance. */
  Witness follow(Scenario scenario, Execution first, int version) {
    Execution other = executor.run(loaders.get(version), scenario, stepsAfter(first));
    return new Witness(scenario, null, first, other);
  }

  /** A quick run of the first two versions. */
  Witness glance(Scenario scenario) {
    Execution first = executor.run(present(), scenario, Mode.GLANCE);
    return new Witness(scenario, null, first, executor.run(loaders.get(1), scenario, Mode.GLANCE));
  }

  /** Null unless they differ whatever ran before. This loads no classes. */
  Witness repeat(Scenario scenario, int version) {
    Execution first = executor.run(present(), scenario);
    return stable(follow(scenario, first, version), version);
  }

  /** Null unless they differ in freshly loaded classes, after {@code history} if there is one. */
  Witness confirm(Scenario scenario, List<Scenario> history, int version) {
    return stable(replay(scenario, history, version), version);
  }

  /** As {@link #confirm}, but the difference may be by chance, or none. */
  Witness replay(Scenario scenario, List<Scenario> history, int version) {
    Source fresh = after(history == null ? Collections.emptyList() : history);
    Execution first = executor.run(fresh.get(0), scenario);
    Execution other = executor.run(fresh.get(version), scenario, patientSteps(first));
    return new Witness(scenario, history, first, other);
  }

  /** Each loader is a new one, in which these scenarios have run. */
  Source after(List<Scenario> history) {
    return version -> {
      VersionLoader loader = loaders.get(version).afresh();
      history.forEach(earlier -> executor.run(loader, earlier));
      return loader;
    };
  }

  Source controlsFor(List<Scenario> history) {
    return history == null ? controls::get : after(history);
  }

  /** Null unless the difference also shows in control runs. */
  Witness stable(Witness seen, int version) {
    Source control = controlsFor(seen.history);
    boolean holds =
        seen.difference != Difference.NONE
            && executor.checkStable(seen.first, () -> control.get(0), seen.scenario, Mode.PLAIN)
            && Difference.between(seen.first, seen.other) != Difference.NONE
            && (seen.other.ending == Ending.OUT_OF_STEPS
                || executor.checkStable(
                    seen.other, () -> control.get(version), seen.scenario, Mode.PLAIN));
    Witness stable = new Witness(seen.scenario, seen.history, seen.first, seen.other);
    return holds && stable.difference != Difference.NONE ? stable : null;
  }

  static long stepsAfter(Execution first) {
    return SPARE_STEPS + STEP_FACTOR * first.steps;
  }

  static long patientSteps(Execution first) {
    return Math.max(PATIENT_STEPS, stepsAfter(first));
  }
}
