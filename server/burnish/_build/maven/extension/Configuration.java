// A plugin's configuration as the plugin would receive it, with defaults and expressions evaluated.
package burnish.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

final class Configuration {
  private final PluginParameterExpressionEvaluator evaluator;

  Configuration(MavenSession session, MojoExecution execution) {
    evaluator = new PluginParameterExpressionEvaluator(session, execution);
  }

  /** A tree of nodes, each with a name, and a value or children. */
  Map<String, Object> tree(Xpp3Dom element) {
    if (element == null) {
      return node("configuration", null);
    }
    if (element.getChildCount() == 0) {
      Object value = evaluate(element.getValue());
      return node(
          element.getName(),
          value != null ? value : evaluate(element.getAttribute("default-value")));
    }
    List<Object> children = new ArrayList<>();
    for (Xpp3Dom child : element.getChildren()) {
      children.add(tree(child));
    }
    return Json.object("name", element.getName(), "children", children);
  }

  Object evaluate(String expression) {
    try {
      return expression == null || expression.isEmpty() ? null : evaluator.evaluate(expression);
    } catch (ExpressionEvaluationException | RuntimeException e) {
      // Some expressions mean something only while their plugin runs.
      return null;
    }
  }

  private static Map<String, Object> node(String name, Object value) {
    List<Object> children = new ArrayList<>();
    if (value instanceof Collection) {
      ((Collection<?>) value).forEach(item -> children.add(node("item", item)));
    } else if (value instanceof Resource) {
      Resource resource = (Resource) value;
      children.add(node("directory", resource.getDirectory()));
      children.add(node("targetPath", resource.getTargetPath()));
      children.add(node("filtering", resource.isFiltering()));
      children.add(node("includes", resource.getIncludes()));
      children.add(node("excludes", resource.getExcludes()));
    } else if (value instanceof String || value instanceof File || value instanceof Boolean) {
      return Json.object("name", name, "value", value);
    }
    return Json.object("name", name, "children", children);
  }
}
