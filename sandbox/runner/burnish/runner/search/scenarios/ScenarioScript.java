package burnish.runner.search.scenarios;

import burnish.runner.search.project.Declarations;
import burnish.runner.search.values.CollectionSource;
import burnish.runner.search.values.JavaSource;
import burnish.runner.search.values.JavaType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A scenario as Java source: the statements that prepare it, and the last call. */
public final class ScenarioScript {
  private static final Pattern MARK = Pattern.compile("‹(\\d+)›");

  private static final int LONGEST_COLLECTION = 48;
  private static final int LONGEST_OBJECT = 26;
  private static final List<String> RESERVED =
      Arrays.asList(
          ("thrown abstract assert boolean break byte case catch char class const continue"
                  + " default do double else enum extends final finally float for goto if implements"
                  + " import instanceof int interface long native new package private protected public"
                  + " return short static strictfp super switch synchronized this throw throws"
                  + " transient try void volatile while true false null java org com")
              .split(" "));

  final CollectionSource collections;
  final boolean readOnly;

  /** Without their semicolons. */
  public final List<String> statements = new ArrayList<>();

  public String call;
  public boolean throwsChecked;
  public boolean hasMocks;

  /** The variable of the object that is taking a step. */
  String receiver;

  final Set<String> helpers;
  private final Map<Node, String> given;

  private final Scenario scenario;
  private final List<Mock.Received> repeatableCalls;
  private final Set<Node> named = new HashSet<>();
  private final IdentityHashMap<Node, String> variables = new IdentityHashMap<>();
  private final Set<String> taken = new HashSet<>(RESERVED);

  /**
   * Each node whose mark is in {@code mentions} gets a variable. A stub names its arguments if
   * {@code repeatableCalls}, which mocks receive alike on every run, tell what they are.
   */
  public ScenarioScript(
      Scenario scenario,
      CollectionSource collections,
      boolean readOnly,
      List<String> mentions,
      List<Mock.Received> repeatableCalls) {
    this(scenario, collections, readOnly, mentions, repeatableCalls, new Surroundings());
    writeAll();
  }

  /** An empty script, within a test class. */
  public ScenarioScript(
      Scenario scenario,
      CollectionSource collections,
      boolean readOnly,
      List<String> mentions,
      List<Mock.Received> repeatableCalls,
      Surroundings surroundings) {
    given = surroundings.given;
    helpers = surroundings.helpers;
    taken.addAll(surroundings.names);
    this.collections = collections;
    this.scenario = scenario;
    this.repeatableCalls = repeatableCalls;
    this.readOnly = readOnly;
    mentions.forEach(mention -> named.addAll(nodesIn(mention, scenario)));
  }

  /** Those whose marks are in a text. */
  public static List<Node> nodesIn(String text, Scenario scenario) {
    List<Node> nodes = new ArrayList<>();
    Matcher marks = MARK.matcher(text);
    while (marks.find()) {
      nodes.add(scenario.nodes().get(Integer.parseInt(marks.group(1))));
    }
    return nodes;
  }

  public void writeAll() {
    // Stubs read best in the order of their calls.
    repeatableCalls.stream().map(each -> each.mock).filter(this::isGiven).forEach(this::expression);
    Instance subject = scenario.subject;
    if (subject != null && !subject.origin().parts.isEmpty()) {
      named.add(subject);
    }
    String target = subject == null ? JavaSource.name(scenario.act.owner.raw) : expression(subject);
    call = scenario.act.write(this, target);
  }

  /** With variables in the place of their marks. */
  public String resolve(String text) {
    Matcher marks = MARK.matcher(text);
    StringBuffer resolved = new StringBuffer();
    while (marks.find()) {
      String variable = variables.get(scenario.nodes().get(Integer.parseInt(marks.group(1))));
      marks.appendReplacement(resolved, Matcher.quoteReplacement(variable));
    }
    return marks.appendTail(resolved).toString();
  }

  public String expression(Node node) {
    if (variables.containsKey(node)) {
      return variables.get(node);
    } else if (isGiven(node)) {
      variables.put(node, given.get(node));
      if (node instanceof Mock || node == scenario.subject) {
        node.writeOn(this, given.get(node));
      }
      return given.get(node);
    }
    String text = node.write(this);
    if (variables.containsKey(node) || node instanceof Literal || !node.isValue()) {
      return text;
    }
    boolean isConstant = node instanceof Instance && ((Instance) node).origin().isConstant();
    int longest = node instanceof Instance ? LONGEST_OBJECT : LONGEST_COLLECTION;
    boolean isBuilder =
        node instanceof Instance
            && Declarations.isBuilder(((Instance) node).type().raw)
            && node != scenario.subject;
    boolean isLong = !isBuilder && JavaSource.width(text) > longest;
    if (isConstant || (!isLong && !needsVariable(node))) {
      if (named.contains(node)) {
        variables.put(node, text);
      }
      return text;
    }
    return declare(node, typeOf(node), text);
  }

  boolean isGiven(Node node) {
    return given.containsKey(node);
  }

  boolean needsVariable(Node node) {
    return named.contains(node) || scenario.isShared(node);
  }

  List<String> expressions(List<Node> nodes) {
    List<String> expressions = new ArrayList<>();
    nodes.forEach(node -> expressions.add(expression(node)));
    return expressions;
  }

  String declare(Node node, JavaType type, String value) {
    String name = node.slot.name;
    if (name == null
        || name.length() < 2
        || (node instanceof Instance && name.matches("obj|object|target|value"))) {
      String simple = type.raw.getSimpleName();
      name = type.raw.isArray() ? "values" : JavaSource.uncapitalised(simple);
    }
    String variable = declare(type.source(), name, value);
    variables.put(node, variable);
    return variable;
  }

  String declare(String type, String name, String value) {
    String variable = takeName(name);
    add(type + " " + variable + " = " + value);
    return variable;
  }

  public String takeName(String name) {
    String free = freeName(name);
    taken.add(free);
    return free;
  }

  public boolean isFree(String name) {
    return !taken.contains(name);
  }

  public String freeName(String name) {
    String other = "other" + JavaSource.capitalised(name);
    for (String each : Arrays.asList(name, other, "third" + JavaSource.capitalised(name))) {
      if (!taken.contains(each)) {
        return each;
      }
    }
    int number = 4;
    while (taken.contains(name + number)) {
      number++;
    }
    return name + number;
  }

  void add(String statement) {
    statements.add(statement);
  }

  public void uses(Executable member) {
    for (Class<?> thrown : member.getExceptionTypes()) {
      throwsChecked |= !RuntimeException.class.isAssignableFrom(thrown);
    }
  }

  /** For a stub: each argument that was always the same literal, and matchers for the others. */
  List<String> argumentsOf(Mock mock, Method method) {
    List<String> matchers = mock.anyArguments(method);
    List<String> literals = new ArrayList<>();
    for (int i = 0; i < matchers.size(); i++) {
      Set<String> distinct = new HashSet<>();
      for (Mock.Received call : repeatableCalls) {
        if (call.mock == mock && call.method.equals(method)) {
          distinct.add(
              call.arguments[i] instanceof Pattern ? null : JavaSource.literal(call.arguments[i]));
        }
      }
      literals.add(distinct.size() == 1 ? distinct.iterator().next() : null);
    }
    return mock.matching(method, literals);
  }

  private static JavaType typeOf(Node node) {
    if (node instanceof Instance) {
      return ((Instance) node).type();
    }
    return node instanceof Container ? ((Container) node).type : node.slot.type;
  }
}
