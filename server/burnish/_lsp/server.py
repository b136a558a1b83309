"""`burnish lsp`: the server's life, from its first message to the end of its last JVM."""

import asyncio
import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import run_async

from burnish._lsp.handlers import code_actions, commands, documents, hover, lenses, lifecycle
from burnish._lsp.session import Session
from burnish._lsp.transport import Output, take_input

# With Python's 700, each edit of a large project has the collector walk its tables many times.
_ALLOCATIONS_A_COLLECTION = 20_000

_HANDLERS: dict[str, Callable[..., object]] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.change_folders,
    types.SHUTDOWN: lifecycle.shut_down,
    types.TEXT_DOCUMENT_DID_OPEN: documents.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: documents.did_change,
    types.TEXT_DOCUMENT_WILL_SAVE: documents.will_save,
    types.TEXT_DOCUMENT_DID_SAVE: documents.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: documents.did_close,
    types.TEXT_DOCUMENT_CODE_LENS: lenses.lenses,
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute,
}


def serve() -> int:
    """Serves on standard input and output until the client leaves. Gives the exit status."""
    _log_to_stderr()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    return asyncio.run(_serve())


async def _serve() -> int:
    session = Session()
    for method, handler in _HANDLERS.items():
        session.feature(method)(handler)
    session.feature(types.TEXT_DOCUMENT_CODE_ACTION, code_actions.OPTIONS)(
        code_actions.code_actions
    )
    for name in commands.COMMANDS:
        # This only advertises it: `execute` gets every call.
        session.command(name)(lambda: None)
    protocol = session.protocol
    protocol.set_writer(Output())
    _on_termination(protocol.exited)
    reading = asyncio.create_task(run_async(threading.Event(), take_input(), protocol))
    reading.add_done_callback(lambda _: protocol.exited.set())
    try:
        await protocol.exited.wait()
    finally:
        reading.cancel()
        # The input may have ended in the middle of a message.
        await asyncio.gather(reading, return_exceptions=True)
        await session.close()
    return 0 if session.was_shut_down else 1


def _on_termination(exited: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        # Windows has no such handlers. There the JVMs end with their input.
        with suppress(AttributeError, NotImplementedError):
            loop.add_signal_handler(getattr(signal, name), exited.set)


def _log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(_is_news)
    logging.basicConfig(format="%(levelname)s %(message)s", handlers=[handler], force=True)


def _is_news(record: logging.LogRecord) -> bool:
    """pygls logs each error that it answers with a traceback, and each request that ended first."""
    is_answer = bool(record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    is_chatter = record.name.startswith("pygls") and record.levelno < logging.ERROR
    return not (is_answer or is_chatter)
