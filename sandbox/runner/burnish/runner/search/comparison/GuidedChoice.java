package burnish.runner.search.comparison;

import burnish.runner.search.changes.TestCalls;
import burnish.runner.search.exploration.Explorer;
import burnish.runner.search.exploration.ScenarioPool;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.values.SeededRandom;
import java.lang.reflect.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses a review's next scenario, with what the tests do and what has run each changed line. */
final class GuidedChoice {
  // Made-up calls go first, as they give the shortest witness of a plain change.
  private static final int TURNS_BEFORE_TESTS = 60;
  private static final int GLANCES_A_TURN = 16;
  private static final int PERCENT_TEXT_ONLY = 25;
  private static final int HINTS_TRIED_AT_ONCE = 6;
  private static final int MOST_HINTED = 120;

  private final SeededRandom random;
  private final Versions versions;
  private final ChangeCoverage coverage;
  private final TestInputs inputs;

  // One for each probe on a changed line, so that a rare line gets as many tries as a common one.
  private final Map<Integer, ScenarioPool> poolsByProbe = new HashMap<>();
  private final List<ScenarioPool> pools = new ArrayList<>();
  private final BitSet glancedAt = new BitSet();

  /** As they are, and as code that trims would take them. */
  private final List<String> hints;

  private final Set<Member> hinted = new HashSet<>();
  private final Deque<Scenario> waiting = new ArrayDeque<>();
  private int turns;

  GuidedChoice(SearchContext context, TestCalls tests, Versions versions, ChangeCoverage coverage) {
    random = context.request.random;
    this.versions = versions;
    this.coverage = coverage;
    inputs = new TestInputs(context, tests);
    hints =
        tests.hints.stream()
            .limit(HINTS_TRIED_AT_ONCE)
            .flatMap(hint -> Stream.of(hint, " " + hint))
            .collect(Collectors.toList());
  }

  /** Null once there is nothing that can be called. */
  Scenario next(Explorer explorer, List<ScenarioPool> promising) {
    if (!waiting.isEmpty()) {
      return waiting.remove();
    }
    Scenario fromTest = turns++ > TURNS_BEFORE_TESTS && turns % 2 == 0 ? fromTest() : null;
    if (fromTest != null) {
      return fromTest;
    }
    List<ScenarioPool> all = new ArrayList<>(promising);
    if (!pools.isEmpty()) {
      ScenarioPool pool = random.pick(pools);
      Scenario parent = pool.pick();
      Scenario varied = random.chance(PERCENT_TEXT_ONLY) ? inputs.texts.of(parent) : parent;
      if (varied != parent) {
        return varied;
      }
      all.add(pool);
    }
    Scenario scenario = explorer.next(all);
    return scenario == null ? fromTest() : inputs.into(scenario);
  }

  /** Says whether it ran a changed line. */
  boolean learn(Witness run) {
    BitSet probes = coverage.onChangedLines(run);
    probes.stream()
        .forEach(id -> poolsByProbe.computeIfAbsent(id, key -> newPool()).offer(run.scenario));
    return !probes.isEmpty();
  }

  /**
   * The first call of a member to reach the change is repeated with the strings that it is about.
   */
  void tryHintsOn(Scenario scenario) {
    if (hinted.size() * hints.size() < MOST_HINTED && hinted.add(scenario.act.member)) {
      for (Node argument : scenario.act.parts) {
        if (argument instanceof Literal && ((Literal) argument).value instanceof String) {
          Literal text = (Literal) argument;
          hints.forEach(hint -> waiting.add(scenario.replacing(text, text.withValue(hint))));
        }
      }
    }
  }

  /** What lies next to one edit's witness often shows another edit. */
  void breedFrom(Scenario witness) {
    newPool().offer(witness);
  }

  private ScenarioPool newPool() {
    pools.add(new ScenarioPool(random));
    return pools.get(pools.size() - 1);
  }

  /** Most of a suite's calls miss the change, and looking into their objects is what takes time. */
  private Scenario fromTest() {
    Scenario reaching = null;
    for (int i = 0; i < GLANCES_A_TURN && !inputs.untried.isEmpty(); i++) {
      Witness glance = versions.glance(inputs.untried.remove());
      if (coverage.usedBy(glance).isEmpty()) {
        continue;
      }
      int known = glancedAt.cardinality();
      glancedAt.or(glance.first.reached);
      glancedAt.or(glance.other.reached);
      if (glance.difference != Difference.NONE || glancedAt.cardinality() > known) {
        return glance.scenario;
      } else if (glance.first.isOrderly() && learn(glance)) {
        reaching = glance.scenario;
      }
    }
    return reaching;
  }
}
