package burnish.runner.operation;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;

/** Something that a runner can be asked to do with the project's classes. */
public interface Operation {
  JsonElement run(JsonObject request, Session session) throws Exception;
}
