package burnish.runner.messages;

import burnish.common.messages.Request;
import java.util.List;
import java.util.Map;

/** Runs batches of tests, and reports them in {@link TestEvent}s. */
public final class RunTests implements Request<RunTests.Unclaimed> {
  public Mode mode;
  public List<Batch> batches;
  public List<String> testFolders;
  public List<String> includeTags;
  public List<String> excludeTags;

  /** The ids of the tests and classes whose failure does not end a mutant's run. */
  public List<String> tolerated;

  /** Class files to use in place of the project's, by binary name. */
  public Map<String, byte[]> mutated;

  /** The switches of the mutants in them that are live. */
  public List<Integer> switchedOn;

  /**
   * Runs of one epoch differ only in bodies that no shared set-up runs, so one may take over the
   * loader of another. With none, the loader is not kept.
   */
  public String epoch;

  /** Whether the last run's loader will do, with its contexts. */
  public boolean mayReuse;

  /** Static fields that the tests are known to use. It will not do if one of them was changed. */
  public List<String> usedFields;

  /** Static fields that may hold what an earlier run left there. */
  public List<String> toleratedFields;

  public enum Mode {
    COVERAGE,
    /** Notes only which methods ran, and stops after the first batch with a failure. */
    MUTANT,
    /** Runs the build's classes as they are. */
    PLAIN
  }

  /** Tests, by class or by the JUnit Platform's id, with the limits of each. */
  public static final class Batch {
    public double seconds;
    public double setupSeconds;
    public double spinSeconds;
    public long steps;
    public long initialiserSteps;
    public List<String> selectors;

    /** The ids of tests among those, which run elsewhere. */
    public List<String> excluded;
  }

  /** The probes that no event has reported, as a hexadecimal mask for each class. */
  public static final class Unclaimed {
    public Map<String, String> hits;
    public Map<String, String> initialisers;
    public boolean wasReused;

    /** A test has used a static field that an earlier run had changed. */
    public boolean metLeftover;

    /** The most that one static initialiser took in the last batch. */
    public long initialiserSteps;
  }
}
