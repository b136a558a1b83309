package burnish.runner.search.instrumentation;

/** A place in the class under test, or one outcome of a comparison there. */
public final class Probe {
  public final int id;
  public final int version;

  /** The class, name and descriptor of the method. */
  public final String method;

  public final int line;

  /** How often the present run has passed it. */
  public int count;

  /** Whether a static initialiser has ever passed it. */
  public boolean ranInInitialiser;

  /** How often that was before the last call of the scenario. */
  int countInSetUp;

  /** For a comparison's first probe: how near its operands came in this run, and what they were. */
  public double gap = Double.POSITIVE_INFINITY;

  public double left;
  public double right;

  /** The operands, if they were no numbers. */
  public Object leftObject;

  public Object rightObject;

  Probe(int id, int version, String method, int line) {
    this.id = id;
    this.version = version;
    this.method = method;
    this.line = line;
  }

  void clear() {
    count = 0;
    countInSetUp = 0;
    gap = Double.POSITIVE_INFINITY;
    leftObject = null;
    rightObject = null;
  }
}
