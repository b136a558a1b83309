/**
 * The code that is searched: what is asked, its class files, a loader for each version, and the
 * members that a test can use.
 */
package burnish.runner.search.project;
