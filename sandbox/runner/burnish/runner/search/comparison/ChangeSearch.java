package burnish.runner.search.comparison;

import burnish.runner.messages.Compare;
import burnish.runner.messages.Comparison;
import burnish.runner.messages.Comparison.DifferingCall;
import burnish.runner.search.changes.Change;
import burnish.runner.search.comparison.Findings.Finding;
import burnish.runner.search.execution.Execution;
import burnish.runner.search.execution.Execution.Ending;
import burnish.runner.search.execution.Supervisor;
import burnish.runner.search.exploration.Explorer;
import burnish.runner.search.exploration.ScenarioPool;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.project.ProjectCode;
import burnish.runner.search.project.ReplacedResources;
import burnish.runner.search.project.SearchRequest;
import burnish.runner.search.project.SeedReader;
import burnish.runner.search.project.StaticCollaborators;
import burnish.runner.search.scenarios.Mock;
import burnish.runner.search.scenarios.Scenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** The search for all the ways in which a change makes the project behave differently. */
public final class ChangeSearch implements Callable<Comparison> {
  private static final long PATIENCE = 40_000_000;
  // Once each member is known to behave differently, or is not asked about.
  private static final long PATIENCE_FOR_MORE = 4_000_000;
  // While some edits have a witness and others have none, which is right for a harmless edit.
  private static final long PATIENCE_FOR_EDITS = 16_000_000;
  // Once each has one, for a plainer one.
  private static final long PATIENCE_FOR_PLAINER = 1_500_000;
  private static final int MOST_DIFFERENCES = 12;
  // On so many calls that show no difference, the reverts are run too.
  private static final int AGREEMENTS_CHECKED = 40;

  private final SearchContext context;
  private final Change change;
  private final Exclusions exclusions;
  private final Versions versions;
  private final ChangeCoverage coverage;
  private final StaticHistory history;
  private final ScenarioPool reaching;
  private final Reverts reverts;
  private final Findings found;
  private final int mostDifferences;
  private final Set<String> open = new HashSet<>();

  /** Null unless a review asks. */
  private GuidedChoice guided;

  private int evaluations;
  private int agreements;

  private ChangeSearch(SearchContext context, Change change, Compare request) {
    this.context = context;
    this.change = change;
    exclusions = new Exclusions(request);
    ReplacedResources resources = new ReplacedResources(change.resources);
    versions =
        new Versions(
            context.executor,
            Arrays.asList(context.loader, context.load(change.classes, resources, 1)));
    coverage = new ChangeCoverage(change.members, context.probeInserter.probes, resources);
    history = new StaticHistory(context, versions);
    reaching = new ScenarioPool(context.request.random);
    reverts = new Reverts(context, request.changedFiles, request.focus);
    found = new Findings(reverts, context.request.mockito);
    boolean stopsAtFirst = request.focus != null && request.focus.stopsAtFirst;
    mostDifferences = stopsAtFirst ? 1 : MOST_DIFFERENCES + reverts.size();
    if (change.testCalls != null) {
      change.testCalls.changedLiterals.forEach(context.seeds::add);
    }
    change.members.stream()
        .filter(member -> !member.isUnused && !exclusions.coversMember(member.name))
        .forEach(member -> open.add(member.name));
    change.resourceWords.forEach(new SeedReader(context.seeds)::readWord);
  }

  public static Callable<Comparison> of(
      Compare request, ProjectCode project, Supervisor supervisor) {
    Change change =
        new Change(project, request.changedFiles, request.focus, request.options.testClasses);
    List<String> entries = change.entryPoints.keys();
    if (entries.isEmpty() || request.options.seconds == 0) {
      ReplacedResources resources = new ReplacedResources(change.resources);
      ChangeCoverage none = new ChangeCoverage(change.members, Collections.emptyList(), resources);
      return () -> comparisonOf(change, none);
    }
    SearchRequest asked =
        new SearchRequest(request, new ArrayList<>(change.entryPoints.classes), entries);
    project.recordCallsOf(new StaticCollaborators(project, change::keeps));
    return new ChangeSearch(new SearchContext(asked, project, supervisor), change, request);
  }

  @Override
  public Comparison call() {
    Explorer explorer = context.open();
    if (guided == null && change.testCalls != null) {
      guided = new GuidedChoice(context, change.testCalls, versions, coverage);
    }
    while (found.size() < mostDifferences && context.goesOn(patience())) {
      Scenario scenario = next(explorer);
      if (scenario == null) {
        break;
      }
      evaluate(scenario, explorer);
    }
    Comparison comparison = comparisonOf(change, coverage);
    comparison.differences.addAll(differences());
    comparison.obstacles = context.obstacles.sentences();
    comparison.evaluations = evaluations;
    return comparison;
  }

  private static Comparison comparisonOf(Change change, ChangeCoverage coverage) {
    Comparison comparison = new Comparison();
    comparison.changed = coverage.members();
    comparison.modifiers = change.modifiers;
    comparison.isComplete = true;
    return comparison;
  }

  private long patience() {
    if (reverts.size() > 0 && found.size() > 0) {
      return found.explainsAllEdits() ? PATIENCE_FOR_PLAINER : PATIENCE_FOR_EDITS;
    }
    return open.isEmpty() ? PATIENCE_FOR_MORE : PATIENCE;
  }

  private Scenario next(Explorer explorer) {
    List<ScenarioPool> promising = Collections.nCopies(reaching.isEmpty() ? 0 : 1, reaching);
    return guided == null ? explorer.next(promising) : guided.next(explorer, promising);
  }

  private void evaluate(Scenario scenario, Explorer explorer) {
    Execution first = context.explore(versions.present(), scenario);
    if (!first.isComplete()) {
      return;
    }
    Witness seen = versions.follow(scenario, first, 1);
    if (explorer.learn(scenario, seen.other)) {
      context.noteProgress();
    }
    Set<String> used = coverage.usedBy(seen);
    if (exclusions.covers(scenario, used)) {
      return;
    } else if (seen.other.ending == Ending.REFUSED) {
      context.obstacles.note(scenario.act.member, seen.other);
    } else if (first.isOrderly() && !used.isEmpty()) {
      evaluations++;
      coverage.addCompared(seen, used);
      history.add(seen, used);
      if (open.isEmpty() || reverts.size() > 0 || !Collections.disjoint(used, open)) {
        reaching.offer(scenario);
      }
      if (guided != null) {
        guided.tryHintsOn(scenario);
      }
      boolean ranChangedLine = guided != null && guided.learn(seen);
      if (ranChangedLine
          && seen.difference == Difference.NONE
          && agreements++ < AGREEMENTS_CHECKED) {
        reverts.noteAgreement(seen);
      }
    }
    if (seen.difference != Difference.NONE && found.consider(seen, used) != null) {
      examine(seen);
    }
  }

  /** A difference counts only if it is stable, and shows in freshly loaded classes too. */
  private void examine(Witness seen) {
    Witness repeated = versions.repeat(seen.scenario, 1);
    if (repeated != null && consider(repeated) == null) {
      return;
    }
    Witness confirmed = repeated == null ? null : versions.confirm(seen.scenario, null, 1);
    Witness witness = confirmed == null ? history.explain(seen.scenario) : confirmed;
    if (witness == null) {
      if (seen.first.nondeterministic || found.size() == 0) {
        context.obstacles.nondeterministic(seen.scenario.act.member);
      }
      return;
    }
    Finding finding = consider(witness);
    if (finding != null) {
      finding = confirmed == null ? finding : shrunk(finding);
      found.add(finding);
      if (guided != null) {
        guided.breedFrom(finding.witness.scenario);
      }
      coverage.addCompared(finding.witness, finding.members);
      if (finding.witness.difference != Difference.ENDS_CRASH) {
        open.removeAll(finding.members);
      }
      context.noteProgress();
    }
  }

  /** Null unless it is asked about, and shows something new. */
  private Finding consider(Witness witness) {
    Set<String> members = membersOf(witness);
    return exclusions.covers(witness.scenario, members) ? null : found.consider(witness, members);
  }

  private Finding shrunk(Finding finding) {
    Predicate<Scenario> holds = scenario -> stillShows(scenario, finding);
    Scenario whole = finding.witness.scenario;
    // The first step to differ is what matters.
    List<Scenario> simpler =
        finding.cause.revert == null ? new ArrayList<>() : whole.earlierSteps();
    if (whole.withoutFailingStubs() != whole) {
      simpler.add(answered(whole.withoutFailingStubs()));
    }
    Scenario start = simpler.stream().filter(holds).findFirst().orElse(whole);
    Finding plain =
        like(versions.confirm(context.shrinker().shrink(start, holds), null, 1), finding);
    return plain == null ? finding : plain;
  }

  /** Most do not, which its own edit tells sooner than all the others and the control runs. */
  private boolean stillShows(Scenario scenario, Finding finding) {
    Witness seen = versions.follow(scenario, context.executor.run(versions.present(), scenario), 1);
    return seen.difference != Difference.NONE
        && (!finding.cause.isExact || reverts.restores(finding.cause.revert, seen))
        && like(versions.stable(seen, 1), finding) != null;
  }

  /** With the usual answer to each call that either version makes of a mock. */
  private Scenario answered(Scenario scenario) {
    Witness run = versions.glance(scenario);
    List<Mock.Received> calls = new ArrayList<>(run.first.received);
    calls.addAll(run.other.received);
    return context.mocks().answering(scenario, calls);
  }

  /** Null unless it shows the same, and as well. */
  private Finding like(Witness witness, Finding finding) {
    Finding other = witness == null ? null : consider(witness);
    boolean isLike =
        other != null
            && Objects.equals(other.cause.revert, finding.cause.revert)
            && (other.cause.revert == null
                ? witness.kind().equals(finding.witness.kind())
                : other.rank >= finding.rank);
    return isLike ? other : null;
  }

  private Set<String> membersOf(Witness witness) {
    Set<String> members = coverage.usedBy(witness);
    if (witness.history != null) {
      witness.history.forEach(earlier -> members.addAll(history.usedBy(earlier)));
    }
    return members.isEmpty() ? coverage.usedOnce() : members;
  }

  private List<DifferingCall> differences() {
    List<DifferingCall> differences = new ArrayList<>();
    for (Finding finding : found.all()) {
      DifferingCall call =
          new WitnessReport(context, versions, finding.witness, finding.cause)
              .writeTo(new DifferingCall());
      call.kind = finding.witness.kind();
      call.members = finding.members;
      call.membersAtChange = coverage.runAtChangeBy(finding.witness);
      call.revert = finding.cause.revert;
      differences.add(call);
    }
    return differences;
  }
}
