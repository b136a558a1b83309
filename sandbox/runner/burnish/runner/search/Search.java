package burnish.runner.search;

import burnish.common.Json;
import burnish.runner.operation.Operation;
import burnish.runner.operation.Session;
import burnish.runner.search.comparison.DifferenceSearch;
import burnish.runner.search.coverage.CoverageSearch;
import burnish.runner.search.execution.Supervisor;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.instrumentation.Trace;
import burnish.runner.search.project.ProjectCode;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Collections;
import java.util.concurrent.ExecutionException;

/**
 * Looks for a witness: a short sequence of calls on which two versions of a class differ. A request
 * holds either {@code goals}, and gets tests, or other {@code versions}, and gets one witness.
 */
public final class Search implements Operation {
  @Override
  public JsonElement run(JsonObject request, Session session)
      throws InterruptedException, ExecutionException {
    Supervisor supervisor = new Supervisor(session);
    SearchContext context =
        new SearchContext(
            request, new ProjectCode(session, Json.strings(request, "testClasses")), supervisor);
    try {
      JsonObject result =
          supervisor.supervise(
              context.request.comparing
                  ? new DifferenceSearch(context, request)
                  : new CoverageSearch(context, request));
      String stuck =
          "The code " + Supervisor.BLOCKS + " on call after call, so the search gave up.";
      return result == null ? Json.object("obstacles", Collections.singletonList(stuck)) : result;
    } finally {
      Trace.release();
    }
  }
}
