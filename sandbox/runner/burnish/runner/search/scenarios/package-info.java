/** A scenario is a tree of nodes. It can be run to give objects, or written as source. */
package burnish.runner.search.scenarios;
