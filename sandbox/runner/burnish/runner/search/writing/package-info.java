/** Turns a scenario and its facts into a test: its assertions, statements and name. */
package burnish.runner.search.writing;
