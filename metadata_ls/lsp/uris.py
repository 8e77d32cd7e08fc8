"""Compares document URIs, and finds the file paths that they name."""

import os
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

_DRIVE = r"/[A-Za-z]:"


@lru_cache(maxsize=64)
def uri_key(uri: str) -> tuple[str, str, str, str]:
    """Splits a URI into scheme, host, path and the rest, so that `C%3A` and `c:` compare equal."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return "", "", uri, ""
    path = os.fsdecode(unquote_to_bytes(parts.path.encode("utf-8", "surrogatepass")))
    if re.match(_DRIVE, path):
        path = path[:2].lower() + path[2:]
    host = "" if parts.netloc.lower() == "localhost" else parts.netloc
    return parts.scheme, host, path, f"{parts.query}#{parts.fragment}"


def file_name(uri: str) -> str:
    return re.split(r"[/\\]", uri_key(uri)[2])[-1]


def path_of(uri: str) -> Path | None:
    """Returns the local path of a ``file:`` URI, or None for any other URI."""
    scheme, host, path, _ = uri_key(uri)
    if scheme != "file" or "\0" in path or not path.startswith("/"):
        return None
    if host:
        return Path(f"//{host}{path}") if os.name == "nt" else None
    return Path(path[1:] if os.name == "nt" and re.match(_DRIVE, path) else path)
