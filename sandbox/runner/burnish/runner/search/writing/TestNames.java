package burnish.runner.search.writing;

import burnish.runner.search.execution.Fact;
import burnish.runner.search.execution.Fact.Kind;
import burnish.runner.search.scenarios.Call;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.shrinking.PlainValues;
import burnish.runner.search.values.JavaSource;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Names a test for its method, what that does, and when: {@code feeReturnsZeroWhenGramsIsZero}. */
public final class TestNames {
  private static final int LONGEST = 64;
  private static final int MOST_CONDITIONS = 2;

  private final PlainValues plainValues;
  private final Set<String> taken = new HashSet<>();

  public TestNames(PlainValues plainValues) {
    this.plainValues = plainValues;
  }

  /** {@code fact} is the first that the test asserts. */
  String of(Scenario scenario, Fact fact) {
    Call act = scenario.act;
    String method = act.member instanceof Constructor ? "constructor" : act.member.getName();
    String gist = gist(fact);
    String name = method + (gist.isEmpty() ? effect(fact) : "Throws" + gist);
    InputConditions conditions = new InputConditions(scenario, plainValues);
    List<String> all = new ArrayList<>(conditions.telling);
    all.addAll(conditions.ordinary);
    // A message says what is wrong better than the inputs do.
    int wanted = gist.isEmpty() ? Math.max(1, conditions.telling.size()) : 0;
    for (int i = 0; i < Math.min(all.size(), MOST_CONDITIONS); i++) {
      String longer = name + (i == 0 ? "When" : "And") + all.get(i);
      if (!taken.contains(name) && (i >= wanted || (i > 0 && longer.length() > LONGEST))) {
        break;
      }
      name = longer;
    }
    String free = name;
    for (int number = 2; !taken.add(free); number++) {
      free = name + "Case" + number;
    }
    return free;
  }

  private static String gist(Fact fact) {
    String message = fact.kind == Kind.THROWS ? ((Throwable) fact.value).getMessage() : null;
    return message == null ? "" : NameWords.gist(message);
  }

  private static String effect(Fact fact) {
    if (fact.kind == Kind.THROWS) {
      return "Throws" + fact.value.getClass().getSimpleName().replaceAll("Exception$", "");
    } else if (fact.kind == Kind.RETURNS) {
      return "Succeeds";
    } else if (fact.kind == Kind.CALLS) {
      String called = fact.actual.substring(fact.actual.indexOf('.') + 1, fact.actual.indexOf('('));
      return ("0".equals(fact.expected) ? "DoesNotCall" : "Calls") + JavaSource.capitalised(called);
    } else if (fact.actual.equals(Fact.RESULT)) {
      return "Returns" + result(fact);
    }
    String property = fact.actual.replaceAll("\\(.*?\\)|\\[\\d+]", "").replaceAll(".*[.›]", "");
    String noun = JavaSource.capitalised(property.replaceAll("^(get|is)(?=[A-Z])|\\W", ""));
    String word = fact.kind == Kind.EQUAL ? NameWords.of(fact.value) : null;
    if (noun.isEmpty()) {
      return fact.actual.contains(Fact.RESULT) ? "ReturnsElements" : "ChangesItsArgument";
    }
    String verb =
        fact.actual.contains(Fact.RESULT) ? "Gives" : fact.prelude.isEmpty() ? "Leaves" : "Passes";
    return verb
        + noun.replace("ToString", "Text")
        + (word == null || word.equals(noun) ? "" : word);
  }

  private static String result(Fact fact) {
    if (fact.kind == Kind.SAME) {
      return "SameInstance";
    } else if (fact.kind == Kind.EQUAL && NameWords.of(fact.value) != null) {
      return NameWords.of(fact.value);
    } else if (fact.value instanceof String && !NameWords.phrase((String) fact.value).isEmpty()) {
      return NameWords.phrase((String) fact.value);
    } else if (fact.kind == Kind.EQUAL && NameWords.content(fact.value) != null) {
      return (fact.value instanceof String ? "TextWith" : "") + NameWords.content(fact.value);
    }
    Class<?> type = fact.kind == Kind.TYPE ? fact.value.getClass() : fact.declared;
    return type.isArray() ? "Array" : type.isPrimitive() ? "Value" : type.getSimpleName();
  }
}
