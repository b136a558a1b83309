package burnish.runner.search.comparison;

import burnish.runner.messages.Comparison;
import burnish.runner.search.changes.ChangedMember;
import burnish.runner.search.changes.ChangedMember.Kind;
import burnish.runner.search.instrumentation.Probe;
import burnish.runner.search.project.MemberCatalogue;
import burnish.runner.search.project.ReplacedResources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Which changed members a call used, and which of their lines the compared calls have run. */
final class ChangeCoverage {
  private final List<Probe> probes;
  private final ReplacedResources resources;
  private final Map<ChangedMember, BitSet> uses = new LinkedHashMap<>();
  private final Set<String> compared = new HashSet<>();
  private final BitSet ran = new BitSet();
  private final BitSet onChangedLines = new BitSet();

  ChangeCoverage(List<ChangedMember> members, List<Probe> probes, ReplacedResources resources) {
    this.probes = probes;
    this.resources = resources;
    members.forEach(member -> uses.put(member, probesOf(member, probes)));
    uses.forEach(
        (member, own) ->
            own.stream()
                .mapToObj(probes::get)
                .filter(probe -> member.side(probe.version).changedLines.contains(probe.line))
                .forEach(probe -> onChangedLines.set(probe.id)));
  }

  /** The probes that it hit there, in either version. */
  BitSet onChangedLines(Witness run) {
    BitSet hit = (BitSet) run.first.reached.clone();
    hit.or(run.other.reached);
    hit.and(onChangedLines);
    return hit;
  }

  /** The names of the members of which it ran a changed line. */
  Set<String> runAtChangeBy(Witness run) {
    BitSet hit = onChangedLines(run);
    return uses.keySet().stream()
        .filter(member -> uses.get(member).intersects(hit))
        .map(member -> member.name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static BitSet probesOf(ChangedMember member, List<Probe> probes) {
    BitSet own = new BitSet();
    for (Probe probe : probes) {
      Map<String, Set<Integer>> lines = member.side(probe.version).uses;
      own.set(
          probe.id, lines.getOrDefault(probe.method, Collections.emptySet()).contains(probe.line));
    }
    return own;
  }

  /** The names of the members that it used in either version. */
  Set<String> usedBy(Witness run) {
    String read = run.scenario.act.isConstant() ? MemberCatalogue.key(run.scenario.act.member) : "";
    Set<String> names = new TreeSet<>();
    uses.forEach(
        (member, own) -> {
          boolean reached = own.intersects(run.first.reached) || own.intersects(run.other.reached);
          boolean loaded = member.kind != Kind.RESOURCE || resources.wasAskedFor(member.key);
          if ((reached && loaded) || member.key.equals(read)) {
            names.add(member.name);
          }
        });
    return names;
  }

  /** Those whose effect may outlast the call that used them, so that any later call may show it. */
  Set<String> usedOnce() {
    Set<String> names = new TreeSet<>();
    uses.forEach(
        (member, own) -> {
          if (resources.wasAskedFor(member.key)
              || own.stream().anyMatch(id -> probes.get(id).ranInInitialiser)) {
            names.add(member.name);
          }
        });
    return names;
  }

  void addCompared(Witness run, Set<String> members) {
    compared.addAll(members);
    ran.or(run.first.reached);
    ran.or(run.other.reached);
  }

  List<Comparison.Member> members() {
    List<Comparison.Member> members = new ArrayList<>();
    for (ChangedMember member : uses.keySet()) {
      Comparison.Member message = new Comparison.Member();
      message.name = member.name;
      message.kind = member.kind.toString();
      message.edit = member.edit();
      message.className = member.className();
      message.linesBefore = lines(member.side(0));
      message.linesAfter = lines(member.side(1));
      message.isUnused = member.isUnused;
      message.wasCompared = member.isUnused || compared.contains(member.name);
      message.unrunBefore = unrun(member, 0);
      message.unrunAfter = unrun(member, 1);
      members.add(message);
    }
    return members;
  }

  private static Map<String, Set<Integer>> lines(ChangedMember.Side side) {
    Map<String, Set<Integer>> byClass = new TreeMap<>();
    side.uses.forEach(
        (method, lines) ->
            byClass
                .computeIfAbsent(ChangedMember.classOf(method), key -> new TreeSet<>())
                .addAll(lines));
    return byClass;
  }

  private Set<Integer> unrun(ChangedMember member, int version) {
    Set<Integer> lines = new TreeSet<>(member.side(version).changedLines);
    boolean wasCompared = compared.contains(member.name);
    uses.get(member).stream()
        .mapToObj(probes::get)
        .filter(probe -> probe.version == version)
        .filter(probe -> ChangedMember.classOf(probe.method).equals(member.className()))
        .filter(probe -> ran.get(probe.id) || (probe.ranInInitialiser && wasCompared))
        .forEach(probe -> lines.remove(probe.line));
    return lines;
  }
}
