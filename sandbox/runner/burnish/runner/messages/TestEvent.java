package burnish.runner.messages;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A step in a run of tests. One field is set. */
public final class TestEvent {
  /** The units to come. */
  public List<Node> plan;

  public Node start;
  public End end;
  public Between between;

  /** The code under test has ended the JVM. */
  public boolean exit;

  /** A unit, which is a test method with all its runs, or a class or an engine around units. */
  public static final class Node {
    public String id;
    public boolean isUnit;

    /** The outermost class, which is the one to select to run it again. */
    public String suite;

    public String className;
    public String method;
  }

  public static final class End {
    public Node node;
    public int runs;
    public int skips;
    public int failed;
    public String reason;
    public boolean aborted;

    /** The JVM ends after it, and that is no crash. */
    public boolean isLast;

    public long steps;
    public double seconds;
    public final List<Thrown> failures = new ArrayList<>();
    public Map<String, String> hits;
    public StaticUse statics;

    /** The switches of the live mutants whose methods ran. */
    public List<Integer> switches;
  }

  /** What ran in a container outside its units. */
  public static final class Between {
    public String id;
    public long steps;
    public double seconds;
    public Map<String, String> hits;
    public Map<String, String> initialisers;
  }

  /** Static fields and system properties, with a fingerprint of each one that was changed. */
  public static final class StaticUse {
    public final List<String> used = new ArrayList<>();
    public final Map<String, Long> changed = new HashMap<>();
  }
}
