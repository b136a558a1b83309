import subprocess
import sys

SEND = """
import json
from burnish._lsp.transport import Output
Output().write(json.dumps("caf\\udce9").encode())
"""


def test_an_unreadable_byte_goes_out_as_a_character_that_every_client_parses():
    assert subprocess.check_output([sys.executable, "-c", SEND]) == b'"caf\\ufffd"'
