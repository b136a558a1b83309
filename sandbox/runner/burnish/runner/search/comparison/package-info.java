/** The search for a call on which versions of a class differ. */
package burnish.runner.search.comparison;
