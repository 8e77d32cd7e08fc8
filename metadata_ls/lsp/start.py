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
    # The child process that analyses Netron's loaders is started first, so that it gets ready
    # while this process does the slow imports below.
    fact_process = FactProcess()
    converter = import_lsprotocol()
    # These import lsprotocol, which must not happen before the call above.
    from metadata_ls.lsp.handlers import lifecycle
    from metadata_ls.lsp.server import MetadataServer

    # pygls's log is silenced, since it would repeat whole messages with the documents' text. Its
    # errors still reach the server's `report_server_error`.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = MetadataServer(stdin, converter, fact_process)
    lifecycle.register(server)
    # Garbage collection is made rare, since a full collection visits all objects of every open
    # file, and would delay the reply to a keystroke.
    gc.freeze()
    gc.set_threshold(50_000, 20, 50)
    gc.enable()
    # Threads switch every millisecond, so that the one that reads input is not kept waiting.
    sys.setswitchinterval(0.001)
    asyncio.run(server.serve(stdout))
