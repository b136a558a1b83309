package burnish.boot;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What instrumented classes use. A probe is a bare store into {@link #SEEN}, which takes no lock
 * and no branch.
 */
@SuppressWarnings({"MutablePublicArray", "StaticAssignmentOfThrowable"}) // Both are its job.
public final class Probes {
  /** Thrown into code that has used up its steps. */
  public static final class OutOfSteps extends Error {
    private static final long serialVersionUID = 1L;
  }

  // Fixed, since a racing thread could miss a larger copy.
  public static final int CAPACITY = 1 << 22;
  public static final byte[] SEEN = new byte[CAPACITY];

  private static final ByteBuffer WORDS = ByteBuffer.wrap(SEEN);
  // Hits that were moved out of SEEN, to tell those of a static initialiser from the rest.
  private static final BitSet SET_ASIDE = new BitSet();
  private static final BitSet BY_INITIALISERS = new BitSet();
  private static int used;
  private static int initialisers;

  private static long steps;
  private static long stepsSetAside;
  private static long mostInitialiserSteps;
  private static volatile long initialiserLimit = Long.MAX_VALUE;
  private static volatile long stepLimit = Long.MAX_VALUE;
  private static volatile OutOfSteps overrun;

  private Probes() {}

  /** At each turn of a loop, and each entry of a constructor or a method that calls itself. */
  public static void step() {
    steps++;
    if (steps > stepLimit) {
      stop();
    }
  }

  /** Each store has its own index, which is a constant once this is inlined. */
  public static void compare(int left, int right, int firstProbe) {
    if (left < right) {
      SEEN[firstProbe] = 1;
    } else if (left == right) {
      SEEN[firstProbe + 1] = 1;
    } else {
      SEEN[firstProbe + 2] = 1;
    }
  }

  public static void compare(Object left, Object right, int firstProbe) {
    if (left == right) {
      SEEN[firstProbe + 1] = 1;
    } else {
      SEEN[firstProbe + 2] = 1;
    }
  }

  /** Before a static initialiser, whose work outlasts the test that happened to trigger it. */
  public static synchronized void enterInitialiser() {
    if (initialisers == 0) {
      moveTo(SET_ASIDE);
      stepsSetAside = steps;
    }
    initialisers++;
  }

  public static synchronized void leaveInitialiser() {
    initialisers--;
    if (initialisers == 0) {
      mostInitialiserSteps = Math.max(mostInitialiserSteps, steps - stepsSetAside);
      steps = stepsSetAside;
      BitSet hits = new BitSet();
      moveTo(hits);
      BY_INITIALISERS.or(hits);
      SET_ASIDE.or(hits);
    }
  }

  static boolean isInInitialiser() {
    return initialisers > 0;
  }

  /** Says how many probes have been handed out. */
  public static synchronized void use(int count) {
    used = count;
  }

  /** The probes hit since the last call, in order. */
  public static synchronized int[] take() {
    moveTo(SET_ASIDE);
    return empty(SET_ASIDE);
  }

  /** The probes hit during static initialisers since the last call. */
  public static synchronized int[] takeInitialisers() {
    return empty(BY_INITIALISERS);
  }

  /** Sets the steps that a static initialiser may take. Returns the most that one took till now. */
  public static synchronized long limitInitialisers(long limit) {
    long taken = mostInitialiserSteps;
    mostInitialiserSteps = 0;
    initialiserLimit = limit;
    return taken;
  }

  /** Starts counting afresh, and returns the steps taken until now. */
  public static long restart(long limit) {
    long taken = steps;
    steps = 0;
    stepLimit = limit;
    overrun = null;
    return taken;
  }

  public static long steps() {
    return steps;
  }

  /** Makes the next step throw. */
  public static void cutShort() {
    stepLimit = -1;
  }

  /** Where the steps ran out, or null if they did not. */
  public static Throwable overrun() {
    return overrun;
  }

  private static void moveTo(BitSet hits) {
    for (int word = 0; word < used; word += Long.BYTES) {
      if (WORDS.getLong(word) != 0) {
        for (int probe = word; probe < word + Long.BYTES; probe++) {
          if (SEEN[probe] != 0) {
            SEEN[probe] = 0;
            hits.set(probe);
          }
        }
      }
    }
  }

  private static int[] empty(BitSet hits) {
    int[] probes = hits.stream().toArray();
    hits.clear();
    return probes;
  }

  private static void stop() {
    // No test's count includes initialisers, so they have a limit of their own.
    if (initialisers > 0 && stepLimit >= 0 && steps - stepsSetAside <= initialiserLimit) {
      return;
    }
    OutOfSteps error = new OutOfSteps();
    if (overrun == null) {
      overrun = error;
    }
    throw error;
  }
}
