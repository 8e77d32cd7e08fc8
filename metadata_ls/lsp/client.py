"""Reads the capabilities and options that the editor sends with `initialize`."""

from pathlib import Path
from typing import Any

from lsprotocol import types

from metadata_ls.ide.markup import Markup
from metadata_ls.lsp.uris import path_of
from metadata_ls.text.positions import Encoding


def dig(value: Any, path: str) -> Any:
    """Returns the value at a path such as "window.showDocument" in JSON data, or else None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Client:
    """What the editor says it can do. A malformed capability counts as absent, not as an error."""

    def __init__(self, params: Any = None) -> None:
        self._capabilities = dig(params, "capabilities")
        self.options = dig(params, "initializationOptions")
        self.is_neovim = dig(params, "clientInfo.name") == "Neovim"
        self.folders = _folders(params)
        process = dig(params, "processId")
        self.process_id = process if type(process) is int else None
        offered = (
            name for name in self.choices("general.positionEncodings") if name in [*Encoding]
        )
        self.encoding = Encoding(next(offered, Encoding.UTF16))
        formats = self.choices("textDocument.hover.contentFormat")
        preferred = next((name for name in formats if name in ("markdown", "plaintext")), None)
        pictures = dig(self.options, "nodePictures") is True
        self.hover_markup = Markup(preferred == "markdown", pictures)
        self.searches_first_word = dig(self.options, "searchesFirstWord") is True

    def can(self, path: str) -> bool:
        return bool(dig(self._capabilities, path))

    def choices(self, path: str) -> list[Any]:
        value = dig(self._capabilities, path)
        return value if isinstance(value, list) else []

    def number(self, path: str) -> int | None:
        value = dig(self._capabilities, path)
        return value if type(value) is int and value > 0 else None

    def for_pygls(self) -> types.InitializeParams:
        """Returns only the capabilities that pygls needs, since it rejects any unknown value."""
        rename = types.RenameClientCapabilities(
            prepare_support=self.can("textDocument.rename.prepareSupport")
        )
        capabilities = types.ClientCapabilities(
            text_document=types.TextDocumentClientCapabilities(rename=rename),
            general=types.GeneralClientCapabilities(position_encodings=[self.encoding.value]),
        )
        return types.InitializeParams(capabilities)


def _folders(params: Any) -> list[Path]:
    folders = dig(params, "workspaceFolders")
    uris = [dig(folder, "uri") for folder in folders] if isinstance(folders, list) else []
    paths = [path_of(uri) for uri in uris or [dig(params, "rootUri")] if isinstance(uri, str)]
    if not paths and isinstance(root := dig(params, "rootPath"), str) and root:
        paths = [Path(root)]
    return [path for path in paths if path]
