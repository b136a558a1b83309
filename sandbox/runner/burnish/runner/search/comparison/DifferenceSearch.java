package burnish.runner.search.comparison;

import burnish.common.Json;
import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.ScenarioExecutor.Mode;
import burnish.runner.search.exploration.Explorer;
import burnish.runner.search.exploration.ScenarioPool;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.instrumentation.Probe;
import burnish.runner.search.project.VersionLoader;
import burnish.runner.search.scenarios.Scenario;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;

/** The search for a call on which other versions of a class differ from the present one. */
public final class DifferenceSearch implements Callable<JsonObject> {
  private static final long PATIENCE = 40_000_000;
  // Enough to run the lines of a change that left the instructions as they were.
  private static final long PATIENCE_IF_SAME = 3_000_000;
  // Once there is a witness, for one that tells more.
  private static final long PATIENCE_FOR_BETTER = 4_000_000;
  private static final long SPARE_STEPS = 50_000;
  private static final int STEP_FACTOR = 50;
  // A version that is merely slower gets this many steps to finish.
  private static final long PATIENT_STEPS = 5_000_000;

  private final SearchContext context;
  private final List<VersionLoader> loaders = new ArrayList<>();
  private final List<VersionLoader> controls = new ArrayList<>();
  private final ChangedMethods changes;
  private final ScenarioPool reaching;
  private final BitSet ran = new BitSet();
  private Scenario witness;
  private Difference found = Difference.NONE;
  private int evaluations;

  public DifferenceSearch(SearchContext context, JsonObject json) {
    this.context = context;
    changes = new ChangedMethods(context.project);
    reaching = new ScenarioPool(context.request.random);
    loaders.add(context.loader);
    for (JsonElement version : json.getAsJsonArray("versions")) {
      loaders.add(context.load(version.getAsJsonObject(), loaders.size()));
      changes.add(version.getAsJsonObject());
    }
    loaders.forEach(loader -> controls.add(loader.afresh()));
  }

  @Override
  public JsonObject call() {
    Explorer explorer = context.open();
    BitSet changed = changes.probes(context.probeInserter.probes);
    while (found != Difference.BEHAVIOUR && context.goesOn(patience())) {
      Scenario scenario =
          explorer.next(
              reaching.isEmpty() ? Collections.emptyList() : Collections.singletonList(reaching));
      if (scenario == null) {
        break;
      }
      evaluate(scenario, explorer, changed);
    }
    return Json.object(
        "witness", witness == null ? null : report(),
        "lines_before", lines(0),
        "lines_after", lines(1),
        "obstacles", context.obstacles.sentences(),
        "evaluations", evaluations);
  }

  private long patience() {
    if (found == Difference.FAILURE) {
      return PATIENCE_FOR_BETTER;
    }
    return changes.isEmpty() ? PATIENCE_IF_SAME : PATIENCE;
  }

  private void evaluate(Scenario scenario, Explorer explorer, BitSet changed) {
    Execution first = context.explore(scenario);
    boolean progress = false;
    if (!first.isComplete()) {
      return;
    } else if (first.isOrderly() && first.reached.intersects(changed)) {
      reaching.offer(scenario);
    }
    for (int version = 1; version < loaders.size(); version++) {
      Execution other = context.executor.run(loaders.get(version), scenario, stepsAfter(first));
      progress |= explorer.learn(scenario, other);
      note(scenario, first, other);
      if (Difference.between(first, other).compareTo(found) > 0) {
        Difference confirmed = confirm(scenario, version);
        if (confirmed.compareTo(found) > 0) {
          found = confirmed;
          witness = scenario;
          progress = true;
        }
      }
    }
    if (progress) {
      context.noteProgress();
    }
  }

  private void note(Scenario scenario, Execution first, Execution other) {
    if (other.ending == Ending.REFUSED) {
      context.obstacles.note(scenario.act.member, other);
    } else if (first.isOrderly()) {
      evaluations++;
      ran.or(first.reached);
      ran.or(other.reached);
    }
  }

  /** A difference counts only if it is stable, and shows in freshly loaded classes too. */
  private Difference confirm(Scenario scenario, int version) {
    if (stableDifference(scenario, version, loaders) == Difference.NONE) {
      context.obstacles.nondeterministic(scenario.act.member);
      return Difference.NONE;
    }
    return stableDifference(scenario, version, afresh());
  }

  private Difference stableDifference(Scenario scenario, int version, List<VersionLoader> among) {
    Execution first = context.executor.run(among.get(0), scenario);
    Execution other = context.executor.run(among.get(version), scenario, stepsAfter(first));
    if (other.ending == Ending.OUT_OF_STEPS && among != loaders) {
      other = context.executor.run(among.get(version), scenario, PATIENT_STEPS);
    }
    boolean stable =
        Difference.between(first, other) != Difference.NONE
            && context.executor.checkStable(first, controls.get(0), scenario, Mode.PLAIN)
            && (other.ending == Ending.OUT_OF_STEPS
                || context.executor.checkStable(
                    other, controls.get(version), scenario, Mode.PLAIN));
    return stable ? Difference.between(first, other) : Difference.NONE;
  }

  private boolean differs(Scenario scenario, List<VersionLoader> among) {
    for (int version = 1; version < loaders.size(); version++) {
      if (stableDifference(scenario, version, among).compareTo(found) >= 0) {
        return true;
      }
    }
    return false;
  }

  private JsonObject report() {
    Scenario shrunk = context.shrinker().shrink(witness, scenario -> differs(scenario, loaders));
    Scenario scenario = differs(shrunk, afresh()) ? shrunk : witness;
    JsonObject report = new WitnessReport(context, scenario, afresh(), controls).toJson();
    report.addProperty("endsCrash", found == Difference.ENDS_CRASH);
    return report;
  }

  private List<VersionLoader> afresh() {
    List<VersionLoader> fresh = new ArrayList<>(loaders);
    fresh.replaceAll(VersionLoader::afresh);
    return fresh;
  }

  static long stepsAfter(Execution first) {
    return SPARE_STEPS + STEP_FACTOR * first.steps;
  }

  private Set<Integer> lines(int version) {
    Set<Integer> lines = new TreeSet<>();
    for (Probe probe : context.probeInserter.probes) {
      if (probe.version == version && ran.get(probe.id)) {
        lines.add(probe.line);
      }
    }
    return lines;
  }
}
