package burnish.runner.search.exploration;

import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.values.SeededRandom;
import java.util.ArrayList;
import java.util.List;

/** A few scenarios to breed from. Newcomers push others out, the larger ones first. */
public final class ScenarioPool {
  private static final int CAPACITY = 12;

  private final List<Scenario> scenarios = new ArrayList<>();
  private final SeededRandom random;

  public ScenarioPool(SeededRandom random) {
    this.random = random;
  }

  public boolean isEmpty() {
    return scenarios.isEmpty();
  }

  public Scenario pick() {
    return random.pick(scenarios);
  }

  public void offer(Scenario scenario) {
    if (scenarios.size() < CAPACITY) {
      scenarios.add(scenario);
    } else if (random.chance(10)) {
      int one = random.below(CAPACITY);
      int other = random.below(CAPACITY);
      boolean larger = scenarios.get(one).nodes().size() > scenarios.get(other).nodes().size();
      scenarios.set(larger ? one : other, scenario);
    }
  }

  public void clear() {
    scenarios.clear();
  }
}
