package burnish.runner.search.writing;

import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Container;
import burnish.runner.search.scenarios.Instance;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Node;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.scenarios.Stub;
import burnish.runner.search.shrinking.PlainValues;
import burnish.runner.search.values.JavaSource;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What can be said of a scenario's inputs, such as {@code GramsIsZero}. After shrinking, a value
 * that is not the usual one is there because it matters.
 */
final class InputConditions {
  private static final int MOST_LISTED = 3;

  final Set<String> telling = new LinkedHashSet<>();
  final Set<String> ordinary = new LinkedHashSet<>();
  private final PlainValues plainValues;

  InputConditions(Scenario scenario, PlainValues plainValues) {
    this.plainValues = plainValues;
    for (Node argument : scenario.act.parts) {
      String name = argument.slot.name;
      boolean terse = name != null && name.length() < 2 && scenario.act.parts.size() == 1;
      add(argument, terse ? null : name, true);
    }
    if (scenario.subject != null) {
      addWithin(scenario.subject);
    }
  }

  private void add(Node node, String name, boolean isArgument) {
    String subject = JavaSource.capitalised(name == null ? "input" : name);
    if (node instanceof Literal) {
      addLiteral((Literal) node, subject, isArgument);
    } else if (node instanceof Container) {
      telling.add(subject + content(node));
    } else if (node instanceof Instance && ((Instance) node).origin().isConstant()) {
      Call constant = ((Instance) node).origin();
      String condition = subject + "Is" + NameWords.camel(constant.member.getName());
      note(condition, !plainValues.plainerConstants(constant).isEmpty(), isArgument);
    } else if (node instanceof Stub) {
      addStub((Stub) node);
    } else {
      addWithin(node);
    }
  }

  private void addLiteral(Literal literal, String subject, boolean isArgument) {
    String word = NameWords.of(literal.value);
    String content = NameWords.content(literal.value);
    if (!subject.equals(word) && (word != null || content != null)) {
      String condition = subject + (word == null ? "Has" + content : "Is" + word);
      note(condition, !plainValues.isUsual(literal), isArgument);
    }
  }

  private void addStub(Stub stub) {
    String method = JavaSource.capitalised(stub.method.getName());
    Node answer = stub.parts.get(0);
    String word = answer instanceof Literal ? NameWords.of(((Literal) answer).value) : null;
    if (stub.throwing) {
      telling.add(method + "Fails");
    } else if (word != null) {
      ordinary.add(method + "Gives" + word);
    } else {
      add(answer, stub.method.getName(), false);
    }
  }

  private void addWithin(Node node) {
    node.parts.forEach(part -> add(part, part.slot.name, false));
    if (node instanceof Instance && node.parts.size() > 1) {
      Call last = (Call) node.parts.get(node.parts.size() - 1);
      String verb = last.member instanceof Field ? "IsSet" : "WasCalled";
      ordinary.add(JavaSource.capitalised(last.member.getName()) + verb);
    }
  }

  private void note(String condition, boolean tells, boolean isArgument) {
    if (tells) {
      telling.add(condition);
    } else if (isArgument) {
      ordinary.add(condition);
    }
  }

  private static String content(Node container) {
    List<String> words = new ArrayList<>();
    for (Node part : container.parts) {
      words.add(part instanceof Literal ? NameWords.of(((Literal) part).value) : null);
    }
    if (words.isEmpty()) {
      return "IsEmpty";
    }
    boolean listable = words.size() <= MOST_LISTED && !words.contains(null);
    return "Has" + (listable ? String.join("And", words) : NameWords.elements(words.size()));
  }
}
