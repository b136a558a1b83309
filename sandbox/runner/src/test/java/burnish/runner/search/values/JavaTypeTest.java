package burnish.runner.search.values;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaTypeTest {
  private abstract static class Index<K extends Comparable<K>, V> extends HashMap<K, List<V>> {
    private static final long serialVersionUID = 1L;
  }

  interface Signatures<T> {
    Index<Long, Boolean> index();

    Map<? extends Number, ? super T> bounded();

    List<?> any();

    T[] array();

    <N extends Number> N number(N like);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      bounded => Map<? extends Number, ? super String>
      any     => List<?>
      array   => String[]
      number  => Integer
      """)
  void typeVariablesBecomePlainClasses(String method, String source) {
    assertEquals(source, shortly(returnedBy(method)));
  }

  @Test
  void argumentsAreFollowedThroughSupertypes() {
    JavaType index = returnedBy("index");

    assertEquals("Long", shortly(index.argument(Map.class, 0)));
    assertEquals("List<Boolean>", shortly(index.argument(Map.class, 1)));
  }

  @Test
  void anArgumentLosesItsWildcardAndARawTypeHoldsObjects() {
    JavaType raw = JavaType.of(String.class).resolve(List.class);

    assertEquals("Number", shortly(returnedBy("bounded").argument(Map.class, 0)));
    assertEquals("Object", shortly(raw.argument(List.class, 0)));
    assertNotEquals(JavaType.of(List.class), raw);
  }

  private static JavaType returnedBy(String method) {
    return JavaType.of(Signatures.class)
        .resolve(
            Arrays.stream(Signatures.class.getMethods())
                .filter(each -> each.getName().equals(method))
                .findFirst()
                .orElseThrow()
                .getGenericReturnType());
  }

  private static String shortly(JavaType type) {
    return type.source().replaceAll("«[^»]*\\.|»", "");
  }
}
