/** Chooses the next scenario by what earlier ones reached. Both kinds of search build on it. */
package burnish.runner.search.exploration;
