/** Makes a witness short and plain. */
package burnish.runner.search.shrinking;
