/** The search for tests that kill mutants and run new lines. */
package burnish.runner.search.coverage;
