/** What the runner and the operations that it serves know of each other. */
package burnish.runner.operation;
