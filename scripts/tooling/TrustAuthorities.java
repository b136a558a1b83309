package tooling;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Adds a PEM bundle to the trust store of the JDK that runs this. keytool takes one at a time. */
final class TrustAuthorities {
  private static final char[] PASSWORD = "changeit".toCharArray();

  public static void main(String[] arguments) throws Exception {
    Path file = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD);
    try (InputStream bundle = Files.newInputStream(Path.of(arguments[0]))) {
      for (Certificate each :
          CertificateFactory.getInstance("X.509").generateCertificates(bundle)) {
        store.setCertificateEntry("system-" + store.size(), each);
      }
    }
    // It may be a hard link into the package cache.
    Files.delete(file);
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, PASSWORD);
    }
  }
}
