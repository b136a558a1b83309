package burnish.runner.search.scenarios;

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
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A scenario as Java source: the statements that prepare it, and the last call. */
public final class ScenarioScript {
  private static final Pattern MARK = Pattern.compile("‹(\\d+)›");
  private static final Pattern QUALIFIER = Pattern.compile("«[^»]*\\.|[«»]");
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

  public final String call;
  public boolean throwsChecked;
  public boolean hasMocks;

  /** False if it sets a private field. */
  public boolean mayBeWritten = true;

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
    this.collections = collections;
    this.scenario = scenario;
    this.repeatableCalls = repeatableCalls;
    this.readOnly = readOnly;
    for (String mention : mentions) {
      Matcher marks = MARK.matcher(mention);
      while (marks.find()) {
        named.add(scenario.nodes().get(Integer.parseInt(marks.group(1))));
      }
    }
    Instance subject = scenario.subject;
    if (subject != null && !subject.origin().parts.isEmpty()) {
      named.add(subject);
    }
    String receiver =
        subject == null ? JavaSource.name(scenario.act.owner.raw) : expression(subject);
    call = scenario.act.write(this, receiver);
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

  String expression(Node node) {
    if (variables.containsKey(node)) {
      return variables.get(node);
    }
    String text = node.write(this);
    if (variables.containsKey(node) || node instanceof Literal || !node.isValue()) {
      return text;
    }
    boolean isConstant = node instanceof Instance && ((Instance) node).origin().isConstant();
    int longest = node instanceof Instance ? LONGEST_OBJECT : LONGEST_COLLECTION;
    boolean isLong = QUALIFIER.matcher(text).replaceAll("").length() > longest;
    if (isConstant || (!isLong && !needsVariable(node))) {
      if (named.contains(node)) {
        variables.put(node, text);
      }
      return text;
    }
    return declare(node, typeOf(node), text);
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
    if (name == null || name.length() < 2) {
      String simple = type.raw.getSimpleName();
      name = type.raw.isArray() ? "values" : JavaSource.uncapitalised(simple);
    }
    String variable = freeName(name);
    taken.add(variable);
    variables.put(node, variable);
    add(type.source() + " " + variable + " = " + value);
    return variable;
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

  /** For a stub: the arguments themselves if they were always the same literals, else matchers. */
  List<String> argumentsOf(Mock mock, Method method) {
    Set<List<String>> distinct = new HashSet<>();
    for (Mock.Received call : repeatableCalls) {
      if (call.mock == mock && call.method.equals(method)) {
        List<String> literals = new ArrayList<>();
        Arrays.stream(call.arguments)
            .forEach(argument -> literals.add(JavaSource.literal(argument)));
        distinct.add(literals);
      }
    }
    boolean exact = distinct.size() == 1 && !distinct.iterator().next().contains(null);
    return exact ? distinct.iterator().next() : mock.anyArguments(method);
  }

  private static JavaType typeOf(Node node) {
    if (node instanceof Instance) {
      return ((Instance) node).type();
    }
    return node instanceof Container ? ((Container) node).type : node.slot.type;
  }
}
