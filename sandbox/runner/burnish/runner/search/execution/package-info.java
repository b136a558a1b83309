/** Runs a scenario on one version, and records the facts that a test could see. */
package burnish.runner.search.execution;
