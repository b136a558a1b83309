package burnish.runner;

import burnish.boot.Agent;
import burnish.boot.MutantSwitches;
import burnish.boot.Probes;
import burnish.runner.messages.RunTests;
import burnish.runner.messages.RunTests.Batch;
import burnish.runner.messages.RunTests.Mode;
import burnish.runner.messages.RunTests.Unclaimed;
import burnish.runner.operation.Session;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs batches of tests through the JUnit Platform.
 *
 * <p>A JVM that has the project on its own classpath, as under the build tool, is good for one run.
 * Any other loads the project's classes in a fresh loader, or goes on in that of the last run.
 */
final class TestOperation {
  private final ProjectClasses classes;
  private LoadedProject last;
  // Empty if the last run has left its loader unfit for another.
  private String lastEpoch = "";

  TestOperation(ProjectClasses classes) {
    this.classes = classes;
  }

  Unclaimed run(RunTests request, Session session) throws IOException, InterruptedException {
    if (request.mode == Mode.PLAIN || Agent.isOnBuildClasspath()) {
      if (request.mode != Mode.PLAIN) {
        ClassContent content = new ClassContent(classes, request, request.mode == Mode.COVERAGE);
        Agent.instrumentation().addTransformer(new ProbeTransformer(classes, content::of));
      }
      ClassLoader loader = session.dependencies();
      StaticState state = new StaticState(classes.staticProbes(), loader);
      return run(request, session, loader, state, LauncherFactory::create);
    }
    boolean reuses = request.mayReuse && takeOver(request);
    if (!reuses) {
      unload(session);
      // A context is too dear to build again only because the next run wants coverage.
      boolean allProbes = request.mode == Mode.COVERAGE || SpringContexts.ARE_ON_CLASSPATH;
      last = new LoadedProject(classes, new ClassContent(classes, request, allProbes));
    }
    // Tests change these for the whole JVM, and the next run must not inherit that.
    Properties properties = (Properties) System.getProperties().clone();
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    lastEpoch = "";
    try {
      Unclaimed unclaimed = run(request, session, last.loader, last.state, last::launcher);
      unclaimed.wasReused = reuses;
      return unclaimed;
    } finally {
      System.setProperties(properties);
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  /** Whether the last run's loader is fit for this one, and now has its classes. */
  private boolean takeOver(RunTests request) {
    return !lastEpoch.isEmpty()
        && lastEpoch.equals(request.epoch)
        && last.state.areUnchanged(request.usedFields)
        && (last.hasAllProbes() || request.mode == Mode.MUTANT)
        && last.redefine(new ClassContent(classes, request, last.hasAllProbes()));
  }

  private void unload(Session session) throws IOException, InterruptedException {
    if (last != null) {
      if (!SpringContexts.closeAll() || !EmbeddedDatabases.dropAll()) {
        session.retire();
      }
      last.close();
    }
  }

  private Unclaimed run(
      RunTests request,
      Session session,
      ClassLoader loader,
      StaticState state,
      Supplier<Launcher> launchers) {
    boolean isMutant = request.mode == Mode.MUTANT;
    Set<String> tolerated = new HashSet<>(request.tolerated);
    Thread.currentThread().setContextClassLoader(loader);
    MutantSwitches.set(request.switchedOn);
    Probes.take();
    Probes.takeInitialisers();
    state.watch(request.toleratedFields);
    try (TestListener listener = new TestListener(session, classes, state, !isMutant)) {
      try {
        Launcher launcher = launchers.get();
        for (Batch batch : request.batches) {
          if (session.cancelled() || (isMutant && !tolerated.containsAll(listener.failed()))) {
            break;
          }
          listener.limit(batch);
          Probes.limitInitialisers(batch.initialiserSteps);
          launcher.execute(select(request, batch, loader).build(), listener);
        }
      } catch (OutOfMemoryError | Probes.OutOfSteps e) {
        // JUnit gives up on the first. The second can come from code that discovery runs.
        listener.abandon(e);
      }
      if (session.cancelled()) {
        // The listener has not looked at what the last tests did.
        state.take();
      }
      Unclaimed unclaimed = new Unclaimed();
      unclaimed.metLeftover = state.hasMetLeftover();
      if (!(unclaimed.metLeftover
          || listener.hasStoppedOne()
          || MutantSwitches.ranInInitialiser())) {
        lastEpoch = request.epoch;
      }
      unclaimed.hits = classes.masks(Probes.take(), isMutant);
      unclaimed.initialisers = classes.masks(Probes.takeInitialisers(), isMutant);
      unclaimed.initialiserSteps = Probes.limitInitialisers(Long.MAX_VALUE);
      return unclaimed;
    } finally {
      state.stopWatching();
      MutantSwitches.set(Collections.emptyList());
      Thread.currentThread().setContextClassLoader(session.dependencies());
    }
  }

  private static LauncherDiscoveryRequestBuilder select(
      RunTests request, Batch batch, ClassLoader loader) {
    // One test at a time, or the probes could not say whose they are.
    LauncherDiscoveryRequestBuilder builder =
        LauncherDiscoveryRequestBuilder.request()
            .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    batch.selectors.forEach(name -> builder.selectors(selector(name, loader)));
    if (!batch.excluded.isEmpty()) {
      PostDiscoveryFilter others =
          test -> FilterResult.includedIf(!batch.excluded.contains(test.getUniqueId().toString()));
      builder.filters(others);
    }
    if (!request.includeTags.isEmpty()) {
      builder.filters(TagFilter.includeTags(request.includeTags));
    }
    if (!request.excludeTags.isEmpty()) {
      builder.filters(TagFilter.excludeTags(request.excludeTags));
    }
    return builder;
  }

  /** Of one of the Platform's unique ids, or of a class. */
  private static DiscoverySelector selector(String name, ClassLoader loader) {
    if (name.startsWith("[")) {
      return DiscoverySelectors.selectUniqueId(name);
    }
    try {
      return DiscoverySelectors.selectClass(Class.forName(name, false, loader));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("Cannot load the test class " + name, e);
    }
  }
}
