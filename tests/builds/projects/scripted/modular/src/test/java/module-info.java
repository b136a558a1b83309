open module modular {
    requires org.junit.jupiter.api;
}
