package burnish.runner.search.writing;

import burnish.runner.search.project.SearchRequest;
import burnish.runner.search.values.JavaSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes a test's statements with the assertions of the project's framework. */
final class AssertionWriter {
  private static final List<String> BOXES =
      Arrays.asList("Integer", "Long", "Short", "Byte", "Character", "Double", "Float");

  /** Each level of indentation is a leading tab. */
  final List<String> lines = new ArrayList<>();

  private final SearchRequest request;
  private final boolean isTestNg;

  AssertionWriter(SearchRequest request) {
    this.request = request;
    isTestNg = "testng".equals(request.framework);
  }

  void statement(String text) {
    lines.add(text + ";");
  }

  void assertion(String name, String... arguments) {
    statement(call(name, arguments));
  }

  /** {@code tolerance} is one more argument, or none. */
  void comparison(String name, String expected, String actual, String... tolerance) {
    List<String> arguments = new ArrayList<>(Arrays.asList(tolerance));
    arguments.addAll(
        0, isTestNg ? Arrays.asList(actual, expected) : Arrays.asList(expected, actual));
    assertion(name, arguments.toArray(new String[0]));
  }

  /** {@code declared} is the static type of {@code actual}. */
  void equality(String expected, String actual, Class<?> declared) {
    String type = declared.getSimpleName();
    if ("null".equals(expected) || declared == boolean.class || declared == Boolean.class) {
      assertion("assert" + JavaSource.capitalised(expected), actual);
    } else if (declared.isArray() && !isTestNg) {
      boolean decimals = declared == double[].class || declared == float[].class;
      comparison(
          "assertArrayEquals", expected, actual, decimals ? new String[] {"0"} : new String[0]);
    } else if (declared == double.class || declared == float.class) {
      comparison("assertEquals", expected, actual, "0");
    } else if (BOXES.contains(type) && !"jupiter".equals(request.framework)) {
      // A primitive beside a box fits two overloads.
      comparison("assertEquals", type + ".valueOf(" + expected + ")", actual);
    } else {
      comparison("assertEquals", expected, actual);
    }
  }

  /** {@code message} may be null. */
  void exception(String type, String message, String actual) {
    if (!request.hasAssertThrows) {
      caught(type, message, actual);
    } else if (message == null) {
      assertion("assertThrows", type + ".class", "() -> " + actual);
    } else {
      String name = isTestNg ? "expectThrows" : "assertThrows";
      statement(type + " thrown = " + call(name, type + ".class", "() -> " + actual));
      comparison("assertEquals", message, "thrown.getMessage()");
    }
  }

  private void caught(String type, String message, String actual) {
    lines.add("try {");
    statement("\t" + actual);
    statement("\t" + call("fail", "\"Expected an exception\""));
    lines.add("} catch (" + type + " thrown) {");
    if (message == null) {
      lines.add("\t// Expected.");
    } else {
      comparison("assertEquals", message, "thrown.getMessage()");
      lines.add("\t" + lines.remove(lines.size() - 1));
    }
    lines.add("}");
  }

  private String call(String name, String... arguments) {
    return JavaSource.staticCall(request.assertClass + "." + name, String.join(", ", arguments));
  }
}
