package burnish.worker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a tool's positions in a source file into offsets in its bytes. The client has other
 * decoders than the JDK, so characters are nothing that both count alike.
 */
final class SourceBytes {
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  /** Bytes that the encoding has no character for. */
  record Unmappable(int start, int end) {}

  private final byte[] bytes;
  private final Charset charset;
  private final String text;

  SourceBytes(Path file, Charset charset) {
    try {
      this.bytes = Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.charset = charset;
    this.text = new String(bytes, charset);
  }

  /** Of the character with this index. */
  int offset(long index) {
    ByteBuffer input = ByteBuffer.wrap(bytes);
    charset
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .decode(input, CharBuffer.allocate((int) Math.max(0, Math.min(index, bytes.length))), true);
    return input.position();
  }

  /** Both count from 1. */
  int offset(int line, int column) {
    Matcher ends = LINE_END.matcher(text);
    int start = 0;
    for (int passed = 1; passed < line && ends.find(); passed++) {
      start = ends.end();
    }
    return offset(start + column - 1L);
  }

  /** The first, or null. */
  Unmappable unmappable() {
    CharsetDecoder decoder = charset.newDecoder();
    ByteBuffer input = ByteBuffer.wrap(bytes);
    CoderResult result = decoder.decode(input, CharBuffer.allocate(text.length() + 1), true);
    return result.isError()
        ? new Unmappable(input.position(), input.position() + result.length())
        : null;
  }
}
