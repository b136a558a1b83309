package burnish.runner.search.comparison;

import burnish.runner.search.changes.TestCalls;
import burnish.runner.search.scenarios.Literal;
import burnish.runner.search.scenarios.Scenario;
import burnish.runner.search.values.SeededRandom;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Varies a text by words, so that a document or a query stays one. */
final class TextVariations {
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final List<String> BLANKS = Arrays.asList(" ", " ", "\t", "\n");
  private static final int LONGEST = 600;

  private final SeededRandom random;
  private final TestCalls tests;

  TextVariations(SeededRandom random, TestCalls tests) {
    this.random = random;
    this.tests = tests;
  }

  Scenario of(Scenario scenario) {
    List<Literal> strings = scenario.literals();
    strings.removeIf(literal -> !(literal.value instanceof String));
    if (strings.isEmpty()) {
      return scenario;
    }
    Literal literal = random.pick(strings);
    String text = (String) literal.value;
    Matcher word = WORD.matcher(text);
    boolean hasWord = word.find(random.below(text.length() + 1)) || word.find(0);
    int roll = random.below(100);
    if (roll < 25 && hasWord && !tests.hints.isEmpty()) {
      return renamed(scenario, strings, word.group(), hint());
    }
    String piece = roll < 55 && !tests.hints.isEmpty() ? hint() : piece(literal);
    String varied = roll >= 85 || !hasWord ? denormalised(text) : spliced(text, word, piece);
    return varied.length() > LONGEST
        ? scenario
        : scenario.replacing(literal, literal.withValue(varied));
  }

  /** In all texts, so that a name still matches its look-up. */
  private static Scenario renamed(
      Scenario scenario, List<Literal> strings, String word, String other) {
    Scenario result = scenario;
    for (Literal each : strings) {
      String text =
          ((String) each.value).replaceAll("\\b" + word + "\\b", Matcher.quoteReplacement(other));
      result = result.replacing(each, each.withValue(text));
    }
    return result;
  }

  private String spliced(String text, Matcher word, String piece) {
    int roll = random.below(100);
    if (roll < 50) {
      return text.substring(0, word.start()) + piece + text.substring(word.end());
    }
    int at = roll < 65 ? word.start() : roll < 80 ? random.below(text.length()) : text.length();
    return roll < 95 ? text.substring(0, at) + piece + text.substring(at) : piece;
  }

  /** What code that trims or folds case takes for the same. */
  private String denormalised(String text) {
    switch (random.below(4)) {
      case 0:
        return random.pick(BLANKS) + text;
      case 1:
        return text + random.pick(BLANKS);
      case 2:
        return text.toUpperCase(Locale.ROOT);
      default:
        return text.toLowerCase(Locale.ROOT);
    }
  }

  /** The likeliest come first, and so most often. */
  private String hint() {
    return tests.hints.get(random.below(1 + random.below(tests.hints.size())));
  }

  /** Of itself, which nests it, or of what a test passes in its place. */
  private String piece(Literal literal) {
    List<Object> passed = tests.arguments.getOrDefault(literal.slot.key, Collections.emptyList());
    String text =
        (passed.isEmpty() || random.chance(40) ? literal.value : random.pick(passed)).toString();
    int from = random.below(text.length() + 1);
    return random.chance(60) ? text : text.substring(from, random.between(from, text.length()));
  }
}
