package burnish.runner;

import burnish.common.Json;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** Turns what a test threw into data. */
final class Failures {
  private static final int MAX_TEXT = 4000;
  private static final int MAX_CAUSES = 12;
  private static final int MAX_FRAMES = 40;

  private final ProjectClasses classes;

  Failures(ProjectClasses classes) {
    this.classes = classes;
  }

  JsonObject describe(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = thrown; t != null && chain.size() < MAX_CAUSES; t = t.getCause()) {
      chain.add(t);
    }
    JsonArray causes = new JsonArray();
    for (Throwable cause : chain) {
      causes.add(
          Json.object(
              "type", cause.getClass().getName(),
              "message", property(cause, "getMessage"),
              "frames", frames(cause.getStackTrace())));
    }
    // assertAll and soft assertions keep the single failures as suppressed ones.
    Throwable[] parts = thrown.getSuppressed();
    boolean grouped = thrown instanceof AssertionError && parts.length > 0;
    Throwable compared = grouped ? parts[0] : thrown;
    return Json.object(
        "causes",
        causes,
        "assertion",
        thrown instanceof AssertionError,
        "expected",
        property(compared, "getExpected"),
        "actual",
        property(compared, "getActual"));
  }

  /** A test that was stopped from outside, with the place where it was. */
  JsonObject describe(String limit, StackTraceElement[] stack) {
    JsonArray causes = new JsonArray();
    causes.add(Json.object("type", "", "frames", frames(stack)));
    return Json.object("causes", causes, "limit", limit);
  }

  private JsonArray frames(StackTraceElement[] stack) {
    JsonArray frames = new JsonArray();
    for (StackTraceElement frame : stack) {
      JsonObject entry =
          Json.object(
              "class", frame.getClassName(),
              "method", frame.getMethodName(),
              "line", frame.getLineNumber());
      if (frames.size() < MAX_FRAMES
          && frame.getLineNumber() > 0
          && !frames.contains(entry)
          && classes.find(frame.getClassName()) != null) {
        frames.add(entry);
      }
    }
    return frames;
  }

  /** By reflection, as JUnit 4, opentest4j and Mockito share these names but no type. */
  private static String property(Object owner, String getter) {
    try {
      Object value = owner.getClass().getMethod(getter).invoke(owner);
      if (value == null) {
        return null;
      }
      if ("org.opentest4j.ValueWrapper".equals(value.getClass().getName())) {
        return property(value, "getStringRepresentation");
      }
      String text = value.toString();
      return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "…" : text;
    } catch (IllegalAccessException e) {
      return owner instanceof Throwable && "getMessage".equals(getter) ? owner.toString() : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
