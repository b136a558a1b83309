/** Rewrites classes for the search, and holds what the rewritten code calls. */
package burnish.runner.search.instrumentation;
