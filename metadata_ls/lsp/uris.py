"""Document URIs and the paths behind them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

_DRIVE = re.compile(r"/[A-Za-z]:")


def _split(uri: str) -> tuple[str, str, str, str]:
    try:
        parts = urlsplit(uri)
    except ValueError:
        return "", "", uri, ""
    path = os.fsdecode(unquote_to_bytes(parts.path.encode("utf-8", "surrogatepass")))
    if _DRIVE.match(path):
        path = path[:2].lower() + path[2:]
    host = "" if parts.netloc.lower() == "localhost" else parts.netloc
    return parts.scheme, host, path, f"{parts.query}#{parts.fragment}"


def uri_key(uri: str) -> tuple[str, ...]:
    """Equal for all spellings of one URI."""
    return _split(uri)


def file_name(uri: str) -> str:
    return re.split(r"[/\\]", _split(uri)[2])[-1]


def path_of(uri: str) -> Path | None:
    """Only a ``file:`` URI has one."""
    scheme, host, path, _ = _split(uri)
    if scheme != "file" or "\0" in path or not path.startswith("/"):
        return None
    if host:
        return Path(f"//{host}{path}") if os.name == "nt" else None
    return Path(path[1:] if os.name == "nt" and _DRIVE.match(path) else path)
