package post;

public class Fees {
    /** In cents (¢). */
    public int fee(int grams) {
        int spare = 0;
        return grams > 500 ? 300 : 100;
    }

    public boolean isBulky(int litres) {
        return litres > 20;
    }
}
