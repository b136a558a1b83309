package burnish.runner.search.values;

import java.util.List;
import java.util.Random;

/** The one source of chance, so that a seed repeats a search. */
public final class SeededRandom {
  private final Random random;

  public SeededRandom(long seed) {
    random = new Random(seed);
  }

  public boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  /** From 0, and less than {@code bound}. */
  public int below(int bound) {
    return random.nextInt(bound);
  }

  public int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  public int sign() {
    return random.nextBoolean() ? 1 : -1;
  }

  /** From 1 up to about {@code most}, with each order of magnitude as likely as any other. */
  long magnitude(double most) {
    return Math.round(Math.pow(Math.max(most, 2), random.nextDouble()));
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  char pick(String letters) {
    return letters.charAt(random.nextInt(letters.length()));
  }
}
