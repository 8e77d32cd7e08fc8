"""The Netron beside a metadata file: its files, read on demand."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from pathlib import Path

from metadata_ls.netron.framework import Framework
from metadata_ls.netron.frameworks import framework_named

from .facts import StyledCategory
from .loader import Loader
from .script import Script
from .usage import Usage

# Today's first; the others are from before Netron 6.
_STYLESHEETS = ("grapher.css", "view-grapher.css")
_VIEWER = ("view.js", "view-sidebar.js")


class LoaderFolder:
    """`read` gives the bytes of a file, by its path from the folder."""

    def __init__(
        self, path: Path = Path(), read: Callable[[str], bytes | None] = lambda _: None
    ) -> None:
        self._path = path
        self._read = cache(read)
        self.script = cache(self._script)
        self.loader = cache(self._loader)

    def _loader(self, name: str) -> Loader:
        return Loader(self, name, framework_named(name))

    def _script(self, file_name: str) -> Script | None:
        data = self._read(file_name)
        return None if data is None else Script(self._path / file_name, data)

    @cached_property
    def viewer(self) -> list[Usage]:
        """The scripts that all frameworks share, the shared loader among them."""
        scripts = (self.script(name) for name in _VIEWER)
        return [Usage(one, is_viewer=True) for one in scripts if one and b"etadata" in one.data]

    @property
    def may_be_old(self) -> bool:
        """Whether its loaders may need the wrapper or a retired key.

        The style sheet got its name after those went, which saves parsing a recent tree's loaders.
        """
        return self._read(_STYLESHEETS[0]) is None

    def has_generator(self, framework: Framework) -> bool:
        """Whether the script that writes the framework's file is in this tree."""
        generator = framework.generator
        return generator is not None and self._read(f"../tools/{generator.script}") is not None

    @cached_property
    def categories(self) -> Mapping[str, StyledCategory] | None:
        for name in _STYLESHEETS:
            if (data := self._read(name)) is not None:
                from .stylesheet import read_categories

                return read_categories(self._path / name, data)
        return None
