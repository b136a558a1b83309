/** What a change is, read from class files and resources, and where a search can enter it. */
package burnish.runner.search.changes;
