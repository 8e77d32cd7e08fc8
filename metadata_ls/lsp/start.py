"""Starts the language server on standard input and output."""

import asyncio
import gc
import logging
import sys
from typing import NoReturn

from metadata_ls.lsp.lazy_types import import_lsprotocol
from metadata_ls.lsp.streams import claim_stdio
from metadata_ls.workspace.fact_process import FactProcess


def serve() -> NoReturn:
    stdin, stdout = claim_stdio()
    # The child process gets ready on another core while this one imports the rest.
    fact_process = FactProcess()
    converter = import_lsprotocol()
    # These import lsprotocol, which must not happen before the call above.
    from metadata_ls.lsp.handlers import lifecycle
    from metadata_ls.lsp.server import MetadataServer

    # pygls logs whole messages, and what matters of its errors reaches `report_server_error`.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = MetadataServer(stdin, converter, fact_process)
    lifecycle.register(server)
    # Full collections walk every value of the open files, which would stall a keystroke.
    gc.freeze()
    gc.set_threshold(50_000, 20, 50)
    gc.enable()
    # The thread that reads input should not wait long for a slice of work to end.
    sys.setswitchinterval(0.001)
    asyncio.run(server.serve(stdout))
