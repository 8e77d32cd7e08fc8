"""Servers are slow to start, so tests share them, and keep apart by working in their own folder."""

import sys
from contextlib import ExitStack, contextmanager

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter

from tests.client import Client
from tests.protocol import rigged_server
from tests.protocol.editor import Editor, make_client
from tests.protocol.samples import write

_KINDS = {"codeActionKind": {"valueSet": []}}
ACTION_LITERALS = {"textDocument": {"codeAction": {"codeActionLiteralSupport": _KINDS}}}


@pytest.fixture
def spawn():
    """Starts a server of the test's own."""
    with ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(Client(*command, **options))


class _SharedClient(Client):
    def __init__(self, *command):
        super().__init__(*command)
        self._opened = set()

    def open(self, uri, text):
        self._opened.add(uri)
        super().open(uri, text)

    @contextmanager
    def borrowed(self):
        yield self
        while self._opened:
            self.close(self._opened.pop())
        self.catch_up()
        self.unread.clear()


@pytest.fixture(scope="session")
def _shared_server():
    with _SharedClient() as client:
        client.initialize(None, ACTION_LITERALS)
        yield client


@pytest.fixture(scope="session")
def _shared_rigged_server():
    with _SharedClient([sys.executable, rigged_server.__file__]) as client:
        client.initialize()
        yield client


@pytest.fixture
def server(_shared_server):
    """Behind a bare client that has declared only that it knows code actions."""
    with _shared_server.borrowed() as client:
        yield client


@pytest.fixture
def rigged(_shared_rigged_server):
    with _shared_rigged_server.borrowed() as client:
        yield client


@pytest.fixture
def uri(tmp_path):
    """Of a caffe file. It has a neighbour, which spares the server the installed package."""
    write(tmp_path / "onnx-metadata.json", "Relu")
    return (tmp_path / "caffe-metadata.json").as_uri()


@pytest_lsp.fixture(
    scope="session",
    params=["visual-studio-code", "neovim", "emacs", "minimal"],
    config=pytest_lsp.ClientServerConfig(
        [sys.executable, "-m", "metadata_ls", "--stdio"], client_factory=make_client
    ),
)
async def language_client(client: pytest_lsp.LanguageClient, request):
    client.profile = request.param
    capabilities = (
        default_converter().structure(ACTION_LITERALS, types.ClientCapabilities)
        if request.param == "minimal"
        else pytest_lsp.client_capabilities(request.param)
    )
    result = await client.initialize_session(types.InitializeParams(capabilities))
    client.encoding = result.capabilities.position_encoding
    yield
    await client.shutdown_session()


@pytest.fixture
def editor(language_client, tmp_path):
    """Each real editor's capabilities in turn, and then next to none."""
    editor = Editor(language_client, tmp_path)
    yield editor
    editor.reset()
