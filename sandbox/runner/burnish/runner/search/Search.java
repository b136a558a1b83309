package burnish.runner.search;

import burnish.common.Json;
import burnish.runner.operation.Operation;
import burnish.runner.operation.Session;
import burnish.runner.search.comparison.CandidateSearch;
import burnish.runner.search.comparison.ChangeSearch;
import burnish.runner.search.coverage.CoverageSearch;
import burnish.runner.search.execution.Supervisor;
import burnish.runner.search.exploration.SearchContext;
import burnish.runner.search.instrumentation.StaticCalls;
import burnish.runner.search.instrumentation.Trace;
import burnish.runner.search.project.ProjectCode;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/**
 * Looks for a witness: a short sequence of calls on which two versions of a class differ. A request
 * holds {@code goals}, and gets tests; or candidates' {@code versions}, and gets one witness; or
 * {@code changedFiles}, and gets all that they change.
 */
public final class Search implements Operation {
  @Override
  public JsonElement run(JsonObject request, Session session)
      throws InterruptedException, ExecutionException {
    Supervisor supervisor = new Supervisor(session);
    ProjectCode project = new ProjectCode(session, Json.strings(request, "testClasses"));
    try {
      JsonObject result = supervisor.supervise(searchFor(request, project, supervisor));
      String stuck =
          "The code " + Supervisor.BLOCKS + " on call after call, so the search gave up.";
      return result == null ? Json.object("obstacles", Collections.singletonList(stuck)) : result;
    } finally {
      Trace.release();
      StaticCalls.take();
    }
  }

  private static Callable<JsonObject> searchFor(
      JsonObject request, ProjectCode project, Supervisor supervisor) {
    if (request.has("changedFiles")) {
      return ChangeSearch.of(request, project, supervisor);
    }
    SearchContext context = new SearchContext(request, project, supervisor);
    return request.has("versions")
        ? new CandidateSearch(context, request)
        : new CoverageSearch(context, request);
  }
}
