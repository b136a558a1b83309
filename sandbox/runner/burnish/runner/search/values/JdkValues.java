package burnish.runner.search.values;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** The types of the JDK that the search can make, beyond primitives and collections. */
public final class JdkValues {
  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 15, 12, 0);
  private static final Map<Class<?>, Immutable> IMMUTABLES = new LinkedHashMap<>();
  private static final List<Constructor<?>> CONSTRUCTORS = new ArrayList<>();

  /** A type whose values are numbered, with 0 the plainest, and are written from their text. */
  private static final class Immutable {
    final String factory;
    final IntFunction<Object> numbered;

    Immutable(String factory, IntFunction<Object> numbered) {
      this.factory = factory;
      this.numbered = numbered;
    }
  }

  static {
    add(LocalDate.class, "parse", n -> START.toLocalDate().plusDays(n));
    add(LocalDateTime.class, "parse", START::plusHours);
    add(LocalTime.class, "parse", n -> LocalTime.NOON.plusMinutes(15L * n));
    add(YearMonth.class, "parse", n -> YearMonth.from(START).plusMonths(n % 1200));
    add(Instant.class, "parse", JdkValues::instant);
    add(OffsetDateTime.class, "parse", n -> instant(n).atOffset(ZoneOffset.UTC));
    add(ZonedDateTime.class, "parse", n -> instant(n).atZone(ZoneOffset.UTC));
    add(Duration.class, "parse", n -> Duration.ofMinutes(n + 1L));
    add(Period.class, "parse", n -> Period.ofDays(n + 1));
    add(UUID.class, "fromString", n -> new UUID(0, Math.abs(n) + 1L));
    add(ZoneId.class, "of", n -> ZoneId.of(pick(n, "UTC", "Europe/Berlin", "Asia/Tokyo")));
    add(Charset.class, "forName", n -> Charset.forName(pick(n, "UTF-8", "US-ASCII", "UTF-16")));
    add(Currency.class, "getInstance", n -> Currency.getInstance(pick(n, "EUR", "USD", "JPY")));
    add(Locale.class, "forLanguageTag", n -> Locale.forLanguageTag(pick(n, "en-US", "de-DE")));
    add(URI.class, "create", n -> URI.create(pick(n, "https://example.com/a", "b?c=1#d")));
    add(Pattern.class, "compile", n -> Pattern.compile(pick(n, "a", ".*", "\\d+")));
    add(Clock.class, "fixed", n -> Clock.fixed(instant(n), ZoneOffset.UTC));
    try {
      CONSTRUCTORS.add(StringBuilder.class.getConstructor(String.class));
      CONSTRUCTORS.add(StringBuffer.class.getConstructor(String.class));
      CONSTRUCTORS.add(StringReader.class.getConstructor(String.class));
      CONSTRUCTORS.add(StringWriter.class.getConstructor());
      CONSTRUCTORS.add(ByteArrayInputStream.class.getConstructor(byte[].class));
      CONSTRUCTORS.add(ByteArrayOutputStream.class.getConstructor());
      CONSTRUCTORS.add(Random.class.getConstructor(long.class));
      CONSTRUCTORS.add(Date.class.getConstructor(long.class));
      CONSTRUCTORS.add(AtomicInteger.class.getConstructor(int.class));
      CONSTRUCTORS.add(AtomicLong.class.getConstructor(long.class));
      CONSTRUCTORS.add(IllegalStateException.class.getConstructor(String.class));
      CONSTRUCTORS.add(IOException.class.getConstructor(String.class));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private JdkValues() {}

  public static boolean isNumbered(Class<?> type) {
    return IMMUTABLES.containsKey(type);
  }

  public static Object numbered(Class<?> type, int number) {
    return IMMUTABLES.get(type).numbered.apply(number);
  }

  public static List<Constructor<?>> constructors(Class<?> type) {
    List<Constructor<?>> fitting = new ArrayList<>(CONSTRUCTORS);
    fitting.removeIf(constructor -> !type.isAssignableFrom(constructor.getDeclaringClass()));
    return fitting;
  }

  /** The expression for a value of one of these types, else null. */
  static String source(Object value) {
    if (value.getClass().getClassLoader() != null) {
      return null;
    } else if (value instanceof BigDecimal || value instanceof BigInteger) {
      return "new " + JavaSource.name(value.getClass()) + "(\"" + value + "\")";
    } else if (value instanceof Clock) {
      String instant = source(((Clock) value).instant());
      return "«java.time.Clock».fixed(" + instant + ", «java.time.ZoneOffset».UTC)";
    }
    for (Map.Entry<Class<?>, Immutable> entry : IMMUTABLES.entrySet()) {
      if (entry.getKey().isInstance(value)) {
        String text = value instanceof Locale ? ((Locale) value).toLanguageTag() : value.toString();
        String factory = JavaSource.name(entry.getKey()) + "." + entry.getValue().factory;
        return factory + "(" + JavaSource.literal(text) + ")";
      }
    }
    return null;
  }

  private static void add(Class<?> type, String factory, IntFunction<Object> numbered) {
    IMMUTABLES.put(type, new Immutable(factory, numbered));
  }

  private static Instant instant(int hours) {
    return START.plusHours(hours).toInstant(ZoneOffset.UTC);
  }

  private static String pick(int number, String... choices) {
    return choices[Math.floorMod(number, choices.length)];
  }
}
