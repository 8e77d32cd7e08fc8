"""The Netron beside a metadata file: its files, read on demand."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.frameworks.schema_shape import LOADER
from metadata_ls.netron.frameworks.table import FRAMEWORKS, framework_name_in
from metadata_ls.netron.loader.facts import StyledCategory
from metadata_ls.netron.loader.inferred_record import derived_framework, original_of
from metadata_ls.netron.loader.loader import Loader
from metadata_ls.netron.loader.script import Script
from metadata_ls.netron.loader.usage import Usage

# Today's first; the others are from before Netron 6.
_STYLESHEETS = ("grapher.css", "view-grapher.css")
_VIEWER = ("view.js", "view-sidebar.js")


class LoaderFolder:
    """`read` gives the bytes of a file, by its path from the folder. It may raise OSError.

    `reads_like` names, for some frameworks, the known one whose record to use; `forced` for all.
    """

    def __init__(
        self,
        path: Path = Path(),
        read: Callable[[str], bytes | None] = lambda _: None,
        reads_like: Mapping[str, str] | None = None,
        forced: str | None = None,
    ) -> None:
        self._path = path
        self._read = cache(partial(self._read_or_note, read))
        self.unreadable: dict[str, str] = {}
        """For each file that is there but could not be read, the reason."""
        self._reads_like = reads_like or {}
        self._forced = forced
        self.script = cache(self._script)
        self.loader = cache(self._loader)

    def _read_or_note(self, read: Callable[[str], bytes | None], name: str) -> bytes | None:
        try:
            return read(name)
        except OSError as error:
            self.unreadable[name] = str(error.strerror)
            return None

    def framework_name(self, file_name: str, title: str = "") -> str:
        """The name that the file's loader has; empty if nothing tells."""
        name = framework_name_in(file_name, title, self._reads_like)
        is_overruled = not name or name in FRAMEWORKS
        return self._forced if self._forced and is_overruled else name

    def _loader(self, name: str) -> Loader:
        def scripts(suffix: str) -> Script | None:
            return self.script(name + suffix) if name else None

        framework = FRAMEWORKS.get(self._forced or self._reads_like.get(name, name))
        framework = framework or original_of(scripts(LOADER)) or derived_framework(name, scripts)
        if framework.is_known and framework.name != name:
            framework = replace(framework, name=name, generator=None)
        return Loader(self, name, framework)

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
                from metadata_ls.netron.loader.stylesheet import read_categories

                return read_categories(self._path / name, data)
        return None
