package burnish.boot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Says which of the mutants that are compiled into the loaded classes are live. */
public final class MutantSwitches {
  private static final boolean[] ON = new boolean[256];
  private static final boolean[] USED = new boolean[ON.length];
  private static volatile boolean ranInInitialiser;

  private MutantSwitches() {}

  /** At the entry of a method, for each of its mutants. */
  public static boolean isOn(int number) {
    return ON[number] && noteUse(number);
  }

  /** Turns these on, and all others off. */
  public static void set(Collection<Integer> numbers) {
    Arrays.fill(ON, false);
    Arrays.fill(USED, false);
    numbers.forEach(number -> ON[number] = true);
    ranInInitialiser = false;
  }

  /** Whether a live mutant has had a part in what a class keeps for good. */
  public static boolean ranInInitialiser() {
    return ranInInitialiser;
  }

  /** The live mutants whose methods have run since the last call. */
  public static List<Integer> takeUsed() {
    List<Integer> used = new ArrayList<>();
    for (int number = 0; number < USED.length; number++) {
      if (USED[number]) {
        USED[number] = false;
        used.add(number);
      }
    }
    return used;
  }

  private static boolean noteUse(int number) {
    USED[number] = true;
    if (Probes.isInInitialiser()) {
      ranInInitialiser = true;
    }
    return true;
  }
}
