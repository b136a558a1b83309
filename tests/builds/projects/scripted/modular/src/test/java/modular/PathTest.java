package modular;

import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

class PathTest {
    @Test
    void needsTheClasspath() {
        assertFalse(getClass().getModule().isNamed());
    }
}
