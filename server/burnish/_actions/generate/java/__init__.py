"""Generation for Java, on the checks, the verifier and the search that every action uses."""
