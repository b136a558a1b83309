package burnish.runner.search.exploration;

import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.ScenarioExecutor;
import burnish.runner.search.execution.Supervisor;
import burnish.runner.search.generation.MockGenerator;
import burnish.runner.search.generation.Obstacles;
import burnish.runner.search.generation.ScenarioGenerator;
import burnish.runner.search.generation.TestCarver;
import burnish.runner.search.instrumentation.Bytecode;
import burnish.runner.search.instrumentation.ProbeInserter;
import burnish.runner.search.instrumentation.Trace;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.ProjectCode;
import burnish.runner.search.project.ReplacedResources;
import burnish.runner.search.project.SearchRequest;
import burnish.runner.search.project.SeedReader;
import burnish.runner.search.project.VersionLoader;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.shrinking.PlainValues;
import burnish.runner.search.shrinking.Shrinker;
import burnish.runner.search.values.Seeds;
import burnish.runner.search.values.UsualValues;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;

/** What both kinds of search work with, set up around the present version of the class. */
public final class SearchContext {
  // Of a search's time, the shares after which it stops exploring, and stops shrinking.
  private static final double EXPLORING = 0.7;
  private static final double EXPLORING_FOR_TESTS = 0.6;
  private static final double SHRINKING = 0.95;
  private static final List<Integer> RETRIED_OVERRUNS = Arrays.asList(4, 16, 32, 64);
  private static final long MOST_STEPS = 1_500_000;

  public final SearchRequest request;
  public final ProjectCode project;
  public final ProbeInserter probeInserter = new ProbeInserter();
  public final Seeds seeds = new Seeds();
  private final SeedReader seedReader = new SeedReader(seeds);
  public final Obstacles obstacles;
  public final VersionLoader loader;
  public final ScenarioExecutor executor;
  public final PlainValues plainValues;
  public final MemberCatalogue catalogue;
  private ScenarioGenerator generator;
  private Explorer explorer;
  private long lastProgress;
  private int overruns;

  public SearchContext(SearchRequest request, ProjectCode project, Supervisor supervisor) {
    this.request = request;
    this.project = project;
    obstacles = new Obstacles(request);
    loader = load(Collections.emptyMap(), new ReplacedResources(Collections.emptyMap()), 0);
    catalogue = new MemberCatalogue(request, project, loader);
    executor = new ScenarioExecutor(catalogue, supervisor);
    plainValues = new PlainValues(new UsualValues(seeds, !request.comparing));
    seedReader.readDocumentation(request.documentation, true);
    seedReader.readDocumentation(Collections.singletonList(request.examples), false);
    project.testsThatUse(request.classes.get(0)).forEach(seedReader::readTest);
  }

  /** The project with some classes replaced or, for null, gone. Those under test get probes. */
  public VersionLoader load(
      Map<String, byte[]> replaced, ReplacedResources resources, int version) {
    Map<String, byte[]> classes = new HashMap<>();
    for (String name : request.classes) {
      byte[] bytes =
          replaced.containsKey(name) ? replaced.get(name) : project.session.classBytes(name);
      if (bytes != null) {
        classes.put(name, withProbes(bytes, version));
      }
    }
    replaced.forEach(
        (name, bytes) -> {
          if (!classes.containsKey(name)) {
            classes.put(name, bytes == null ? null : project.guard(bytes));
          }
        });
    return new VersionLoader(project, classes, resources);
  }

  /** To be called on the searching thread, once all versions with probes exist. */
  public Explorer open() {
    Trace.watch(probeInserter.probes);
    if (explorer == null) {
      generator = new ScenarioGenerator(catalogue, seeds, obstacles);
      explorer = new Explorer(catalogue, generator, obstacles);
    }
    return explorer;
  }

  public MockGenerator mocks() {
    return generator.mocks;
  }

  public TestCarver carver() {
    // What it cannot build mostly has no bearing on the change.
    Obstacles unheard = new Obstacles(request);
    return new TestCarver(catalogue, new ScenarioGenerator(catalogue, seeds, unheard));
  }

  public Shrinker shrinker() {
    return new Shrinker(plainValues, generator, () -> request.hasSpent(SHRINKING) || isCancelled());
  }

  /**
   * Runs a new scenario on the present version. A few of those that run out of steps get many more,
   * and if that reaches new code, so do all later ones.
   */
  public Execution explore(VersionLoader present, Scenario scenario) {
    Execution execution = executor.run(present, scenario);
    boolean retry = false;
    if (execution.ending == Execution.Ending.OUT_OF_STEPS) {
      overruns++;
      retry = RETRIED_OVERRUNS.contains(overruns);
      execution = retry ? executor.run(present, scenario, MOST_STEPS) : execution;
    }
    obstacles.note(scenario.act.member, execution);
    execution.novel = explorer.learn(scenario, execution);
    if (execution.novel) {
      noteProgress();
    }
    if (retry && execution.novel) {
      executor.allowance = Math.max(executor.allowance, 2 * execution.steps);
    }
    return execution;
  }

  public void noteProgress() {
    lastProgress = executor.work;
  }

  /** Whether there is time left, and there was progress within the last {@code patience} work. */
  public boolean goesOn(long patience) {
    return executor.work - lastProgress < patience
        && !request.hasSpent(request.comparing ? EXPLORING : EXPLORING_FOR_TESTS)
        && !isCancelled();
  }

  public boolean isCancelled() {
    return project.session.cancelled();
  }

  private byte[] withProbes(byte[] bytes, int version) {
    ClassNode type = Bytecode.read(bytes);
    seedReader.readSubject(type);
    probeInserter.instrument(type, version);
    try {
      return project.guard(type);
    } catch (MethodTooLargeException e) {
      obstacles.add("`" + e.getMethodName() + "` is too large for the search to follow.");
      return project.guard(bytes);
    }
  }
}
