package burnish.common;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void anObjectKeepsTypesAndLeavesOutNulls() {
    JsonObject object =
        Json.object("n", 1, "gone", null, "flag", true, "rows", List.of(List.of("2")));

    assertEquals("{\"n\":1,\"flag\":true,\"rows\":[[\"2\"]]}", object.toString());
  }

  @Test
  void bytesComeBackAsTheyWere() {
    byte[] bytes = {0, -1, -5, 127};

    assertArrayEquals(bytes, Json.bytes(Json.of(bytes)));
  }

  @Test
  void anAbsentArrayHasNoStrings() {
    JsonObject object = Json.object("names", List.of("a", "b"));

    assertEquals(List.of("a", "b"), Json.strings(object, "names"));
    assertEquals(List.of(), Json.strings(object, "others"));
  }
}
