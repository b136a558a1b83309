package burnish.boot;

import java.util.Arrays;
import java.util.Collection;

/** Says which of the mutants that are compiled into the loaded classes are live. */
public final class MutantSwitches {
  private static final boolean[] ON = new boolean[256];
  private static volatile boolean ranInInitialiser;

  private MutantSwitches() {}

  /** At the entry of a method, for each of its mutants. */
  public static boolean isOn(int number) {
    return ON[number] && noteUse();
  }

  /** Turns these on, and all others off. */
  public static void set(Collection<Integer> numbers) {
    Arrays.fill(ON, false);
    numbers.forEach(number -> ON[number] = true);
    ranInInitialiser = false;
  }

  /** Whether a live mutant has had a part in what a class keeps for good. */
  public static boolean ranInInitialiser() {
    return ranInInitialiser;
  }

  private static boolean noteUse() {
    if (Probes.isInInitialiser()) {
      ranInInitialiser = true;
    }
    return true;
  }
}
