/** Makes scenarios at random and varies them, and says what could not be built or called. */
package burnish.runner.search.generation;
