/** Types and plain values: how they are drawn, varied and written as Java. */
package burnish.runner.search.values;
