package burnish.runner.messages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a change has changed in the class files, and the calls that show it. */
public final class Comparison extends SearchResult {
  public List<Member> changed;
  public List<Modifiers> modifiers;
  public final List<DifferingCall> differences = new ArrayList<>();
  public int evaluations;
  public boolean isComplete;

  public static final class Member {
    public String name;
    public String kind;
    public String edit;
    public String className;

    /** By class, the lines that use it. */
    public Map<String, Set<Integer>> linesBefore;

    public Map<String, Set<Integer>> linesAfter;
    public boolean isUnused;
    public boolean wasCompared;
    public Set<Integer> unrunBefore;
    public Set<Integer> unrunAfter;
  }

  public static final class Modifiers {
    public String member;
    public String className;
    public Set<String> added;
    public Set<String> removed;
  }

  public static final class DifferingCall extends FoundCall {
    public String kind;
    public Set<String> members;

    /** Those of them of which it ran a changed line. */
    public Set<String> membersAtChange;

    /** The index of the revert that explains it, if one does. */
    public Integer revert;
  }
}
