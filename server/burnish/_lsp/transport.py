"""Standard input and output as the protocol's channel, and nobody else's."""

import asyncio
import os
import threading
from contextlib import suppress

from burnish._core.encodings import readable_json

_CHUNK_BYTES = 1 << 16


class Output:
    """Takes over standard output, so that a stray `print` or a child cannot break a message."""

    def __init__(self) -> None:
        self._stream = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)

    def write(self, data: bytes) -> None:
        # With the editor gone, the end of the input is about to stop the server.
        with suppress(OSError, ValueError):
            self._stream.write(readable_json(data.decode()).encode())
            self._stream.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()


def take_input() -> asyncio.StreamReader:
    """Reads on a daemon thread. A pool's thread, blocked in a read, would hold up the exit."""
    descriptor = os.dup(0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    reader = asyncio.StreamReader()
    loop = asyncio.get_running_loop()

    def pump() -> None:
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError):
                while data := os.read(descriptor, _CHUNK_BYTES):
                    loop.call_soon_threadsafe(reader.feed_data, data)
            loop.call_soon_threadsafe(reader.feed_eof)

    threading.Thread(target=pump, name="stdin", daemon=True).start()
    return reader
