package burnish.runner.search.comparison;

import burnish.runner.search.changes.TestCalls;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.generation.TestCarver;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.values.Scalars;
import burnish.runner.search.values.SeededRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings the calls, objects and literals of the project's tests into scenarios. */
final class TestInputs {
  // How often, in percent, a scenario gets each.
  private static final int OBJECT_PERCENT = 25;
  private static final int ARGUMENT_PERCENT = 35;
  private static final int TEXT_PERCENT = 25;
  private static final int MOST_CALLS = 6000;

  /** The tests' own calls that have not been tried, the nearest to the change first. */
  final Deque<Scenario> untried;

  final TextVariations texts;

  private final SeededRandom random;
  private final TestCalls tests;
  private final List<Instance> objects;
  private final Map<Class<?>, List<Instance>> objectsByType = new HashMap<>();

  /** By parameter, how many of its arguments have had their turn. */
  private final Map<String, Integer> turns = new HashMap<>();

  TestInputs(SearchContext context, TestCalls tests) {
    random = context.request.random;
    this.tests = tests;
    texts = new TextVariations(random, tests);
    TestCarver carver = context.carver();
    for (TestCalls.Test test : tests.nearestFirst) {
      if (carver.calls.scenarios.size() < MOST_CALLS) {
        carver.carve(test.type, test.method);
      }
    }
    untried = new ArrayDeque<>(carver.calls.scenarios);
    objects = new ArrayList<>(carver.calls.objects);
  }

  Scenario into(Scenario scenario) {
    Scenario result = scenario;
    if (random.chance(OBJECT_PERCENT)) {
      result = withObject(result);
    } else if (random.chance(ARGUMENT_PERCENT)) {
      result = withArgument(result);
    }
    return random.chance(TEXT_PERCENT) ? texts.of(result) : result;
  }

  /** An object that a test makes has far more in it than one from a constructor. */
  private Scenario withObject(Scenario scenario) {
    List<Node> places = new ArrayList<>(scenario.nodes());
    places.removeIf(node -> !(node instanceof Instance) || objectsFor(node).isEmpty());
    if (places.isEmpty()) {
      return scenario;
    }
    Node place = random.pick(places);
    List<Instance> fitting = objectsFor(place);
    Instance object = fitting.get(random.below(1 + random.below(fitting.size())));
    boolean fits =
        place != scenario.subject || object.type().is(scenario.act.member.getDeclaringClass());
    return fits
        ? scenario.replacing(place, new Instance(place.slot, object.copy().parts))
        : scenario;
  }

  private List<Instance> objectsFor(Node place) {
    if (place.slot.type.isGeneric() || place.slot.isDependency) {
      return Collections.emptyList();
    }
    return objectsByType.computeIfAbsent(
        place.slot.type.raw,
        type -> objects.stream().filter(each -> each.type().is(type)).collect(Collectors.toList()));
  }

  /** Each argument of the tests has one turn. */
  private Scenario withArgument(Scenario scenario) {
    for (Literal literal : scenario.literals()) {
      List<Object> values = tests.arguments.getOrDefault(literal.slot.key, Collections.emptyList());
      int turn = turns.getOrDefault(literal.slot.key, 0);
      if (turn < values.size()) {
        turns.put(literal.slot.key, turn + 1);
        Object value = Scalars.convert(values.get(turn), literal.value.getClass());
        return value == null ? scenario : scenario.replacing(literal, literal.withValue(value));
      }
    }
    return scenario;
  }
}
