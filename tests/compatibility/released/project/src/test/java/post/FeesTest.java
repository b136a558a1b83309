package post;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class FeesTest {
    @Test
    void aLetterIsCheap() {
        assertEquals(100, new Fees().fee(20));
    }
}
