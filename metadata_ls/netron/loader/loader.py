"""What the Netron beside a metadata file says of one framework. It outranks the record."""

from collections.abc import Mapping
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from metadata_ls.netron.frameworks.record import (
    OPTIONAL_MARKERS,
    VARIADIC_MARKERS,
    Framework,
    Marker,
)
from metadata_ls.netron.frameworks.schema_shape import LOADER
from metadata_ls.netron.keys import WRAPPER, has_effect, key_at, list_name, renamed_keys, successor
from metadata_ls.netron.loader.declarations import Declarations
from metadata_ls.netron.loader.facts import DeclaredOperator, DeclaredType, Evidence, StyledCategory
from metadata_ls.netron.loader.flow import Keys
from metadata_ls.netron.loader.languages import MlirLoader, TorchLoader
from metadata_ls.netron.loader.operators import schema_operators
from metadata_ls.netron.loader.script import Script, kind, parts
from metadata_ls.netron.loader.tables import listed_enums, registered_operators
from metadata_ls.netron.loader.usage import Usage
from metadata_ls.netron.loader.wiring import TODAYS_WIRING, Wiring, read_wiring
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.spelling import SlipIndex

if TYPE_CHECKING:
    from metadata_ls.netron.loader.folder import LoaderFolder

# In bytes. Parsing mlir.js, which has 1.2 MB, would add a quarter to opening its metadata.
_VAST = 500_000
_LAST_LINES = 200


def _usual_export(name: str) -> bytes:
    """The last line of most recent loaders, which tells so without parsing."""
    return f"\nexport const ModelFactory = {name}.ModelFactory;".encode(errors="replace")


class Loader:
    """A file is parsed when an answer first depends on it. None means that the files do not tell.

    Where no Netron lies beside the file, the answers are those of today's.
    """

    def __init__(self, folder: "LoaderFolder", name: str, framework: Framework) -> None:
        self._folder = folder
        self.name = name
        self.framework = framework
        self.not_understood: dict[str, str] = {}
        """Why, by file name, for the files that have been asked so far."""
        self._reads = cache(self._find_reads)
        self.reads_marker = cache(self._find_marker)

    @cached_property
    def script(self) -> Script | None:
        """The framework's own JavaScript, unless it is absent or has a syntax error."""
        return self._parsed(LOADER)

    @property
    def is_present(self) -> bool:
        """Whether there is a loader, or at least the viewer that would call one."""
        return bool(self._folder.script(self.name + LOADER) or self._folder.viewer)

    @cached_property
    def is_recent(self) -> bool:
        """Whether it is an ES module, as since Netron 7.4, and so close to what the record says."""
        if not self.is_present or (self._vast_script and not self._folder.may_be_old):
            return True
        script = self._folder.script(self.name + LOADER)
        if (
            script
            and not self._folder.may_be_old
            and script.data.rstrip().endswith(_usual_export(self.name))
        ):
            return True
        statements = parts(self.script.root) if self.script else []
        return any(one.type == "export_statement" for one in statements) and not self.needs_wrapper

    def mentions(self, word: str) -> bool:
        """Whether the loader has the word as a whole name or string."""
        script = self._folder.script(self.name + LOADER)
        return bool(script and script.mentions(word))

    def _parsed(self, suffix: str) -> Script | None:
        script = self._folder.script(self.name + suffix)
        if reason := self._folder.unreadable.get(self.name + suffix):
            self.not_understood[self.name + suffix] = reason
        if script and not script.is_sound:
            self._note_syntax_error(script)
            return None
        return script

    def _note_syntax_error(self, script: Script) -> None:
        self.not_understood[script.path.name] = "it is not valid JavaScript"

    # What it declares

    @cached_property
    def types(self) -> Mapping[str, DeclaredType] | None:
        """By the spelling that the loader resolves from an attribute's "type"."""
        if self.framework.enum_lists:
            return listed_enums(self.script) if self.script else None
        schema = self._declarations
        return schema.types if schema and schema.shape.resolves_types else None

    @cached_property
    def operators(self) -> Mapping[str, tuple[DeclaredOperator, ...]] | None:
        """By the name that the loader looks up; one for each version."""
        found, shape = None, self.framework.schema
        if self.framework.reader_types and self.script:
            if not (found := registered_operators(self.script)):
                self.not_understood[self.script.path.name] = "its table of operators is new to us"
        elif shape and shape.operators and self._declarations:
            found = schema_operators(self._declarations, lambda: self.script)
        by_name: dict[str, dict[object, DeclaredOperator]] = {}
        for operator in found or ():
            by_name.setdefault(operator.name, {})[operator.version] = operator
        return {name: tuple(versions.values()) for name, versions in by_name.items()} or None

    @cached_property
    def operator_index(self) -> SlipIndex:
        return SlipIndex(self.operators or ())

    @property
    def operators_complete(self) -> bool:
        """Whether an entry that `operators` lacks is one that the loader never draws."""
        shape = self.framework.schema
        return (shape is None or shape.operators_complete) and self.operators is not None

    @cached_property
    def _declarations(self) -> Declarations | None:
        if not (shape := self.framework.schema) or not (script := self._parsed(shape.file_suffix)):
            return None
        schema = Declarations(shape, script, partial(self._note_syntax_error, script))
        # A file cut between two declarations shows only by what is missing from it.
        has_root = kind(schema.value(schema.root + shape.root_table)) != ""
        if schema.types and (has_root or not shape.root_table or not self._is_whole_loader):
            return schema
        if shape.file_suffix != LOADER:
            self.not_understood[script.path.name] = "it lacks the declarations that we know"
        return None

    @property
    def _is_whole_loader(self) -> bool:
        return self.mentions("ModelFactory")

    @property
    def categories(self) -> Mapping[str, StyledCategory] | None:
        """By lower-case name."""
        return self._folder.categories

    @cached_property
    def wiring(self) -> Wiring:
        """Of a framework whose entries are graphs."""
        return read_wiring(self.script) if self.script else TODAYS_WIRING

    @cached_property
    def torch(self) -> TorchLoader:
        script = self._folder.script
        return TorchLoader(lambda: script(self.name + LOADER), lambda: script("python.js"))

    @cached_property
    def mlir(self) -> MlirLoader:
        return MlirLoader(self._folder.script(self.name + LOADER))

    # What it reads

    def reads(self, path: JsonPath) -> Evidence:
        """Whether the loader or the viewer reads a key that the record does not know it to."""
        outer = (step for step in path[:-1] if isinstance(step, str) and step != WRAPPER)
        return self._reads((*outer, str(path[-1]))) if self.is_present else Evidence.UNREAD

    def _find_reads(self, keys: Keys) -> Evidence:
        today = successor(self.framework, keys[0]) if len(keys) == 1 else None
        # A model may have a field of the retired name, which is easily taken for the entry's.
        if today and self._usage and self._usage.reads((today,)) is Evidence.READ:
            is_read = self._usage.falls_back_on(keys[0], today)
            return Evidence.READ if is_read else Evidence.UNREAD
        is_plainly_unread = self._vast_script and not self._vast_script.may_read(keys[-1])
        found = {Evidence.UNREAD}
        if not is_plainly_unread:
            found = {self._usage.reads(keys) if self._usage else Evidence.UNCLEAR}
        if Evidence.READ not in found:
            found.update(usage.reads(keys) for usage in self._folder.viewer)
        if Evidence.READ in found:
            return Evidence.READ
        is_unread = found == {Evidence.UNREAD} and (is_plainly_unread or self._is_clear)
        return Evidence.UNREAD if is_unread else Evidence.UNCLEAR

    @cached_property
    def _vast_script(self) -> Script | None:
        """A loader that is too large to parse for a small doubt, and that ends as today's do."""
        script = self._folder.script(self.name + LOADER)
        if not script or len(script.data) < _VAST or b"-metadata.json" not in script.data:
            return None
        return script if b"\nexport const ModelFactory" in script.data[-_LAST_LINES:] else None

    @cached_property
    def _usage(self) -> Usage | None:
        return Usage(self.script) if self.script else None

    @cached_property
    def _is_clear(self) -> bool:
        """Whether what we do not see the loader read is unread."""
        if not self.script:
            return False
        is_clear = b"-metadata.json" in self.script.data or self.mentions("Metadata")
        if not is_clear:
            self.not_understood[self.script.path.name] = "we do not see where it gets its metadata"
        return is_clear

    @property
    def reads_wrapper(self) -> Evidence:
        return self.reads((WRAPPER,))

    @property
    def needs_wrapper(self) -> bool:
        """Whether the keys of a flat entry are lost on it."""
        if not self._folder.may_be_old or not self._usage:
            return False
        return self._usage.needs_wrapper

    @property
    def keys_read_outside_wrapper(self) -> set[str] | None:
        """For a loader that needs the wrapper: the keys beside it that it does not drop."""
        return self._usage.keys_read_outside_wrapper if self._usage else None

    @property
    def throws_without_wrapper(self) -> bool:
        """For a loader that needs the wrapper: whether one entry without it spoils the file."""
        return bool(self._usage and self._usage.throws_without_wrapper)

    def has_effect(self, path: JsonPath) -> bool:
        """Whether the loader, or the shared view, may do anything with the key."""
        side = list_name(path)
        for marker in (Marker.LIST, Marker.OPTIONAL):
            if self.is_present and side in SLOT_LISTS and path[-1] == marker.key:
                return self.reads_marker(side, marker) is not Evidence.UNREAD
        if has_effect(self.framework, path):
            return True
        # Of a recent loader the record knows more than its syntax shows, such as its bugs.
        key = key_at(path)
        is_open = not key or key.retired or not self.is_recent
        return is_open and self.reads(path) is not Evidence.UNREAD

    def spelling(self, key: str) -> str:
        """The name under which it reads an entry's key: ``operator`` for ``identifier``."""
        for old, new in self._renamed_keys.items():
            is_old = new == key and self.reads((old,)) is Evidence.READ
            if is_old and not (self._usage and self._usage.reads((new,)) is Evidence.READ):
                return old
        return key

    @cached_property
    def _renamed_keys(self) -> dict[str, str]:
        return renamed_keys(self.framework)

    def _find_marker(self, side: str, marker: Marker) -> Evidence:
        """Whether the marker works on ``inputs`` or on ``outputs``."""
        is_expected = marker in (self.framework.variadic(side), self.framework.optional(side))
        found = self._usage.reads_marker(side, marker) if self._usage else Evidence.UNCLEAR
        if found is Evidence.READ or not self.is_present:
            return Evidence.READ if is_expected or found is Evidence.READ else Evidence.UNREAD
        if found is Evidence.UNREAD and self._is_clear:
            return Evidence.UNREAD
        return Evidence.READ if is_expected else Evidence.UNCLEAR

    def gives_variadic_the_rest(self, side: str, marker: Marker) -> bool:
        """Whether it is certain that a slot with the marker leaves nothing for later slots.

        A fork's own loader may keep back one connection for each of them.
        """
        if not self._usage:
            return not self.is_present
        return self.framework.is_known and self._usage.gives_variadic_the_rest(side, marker)

    @property
    def names_enum_values(self) -> bool:
        """Whether it is known to show a member's name where an attribute's type is an enum."""
        return self.is_recent or bool(self._usage and self._usage.looks_up_types())

    def variadic(self, side: str) -> Marker | None:
        """The marker to write."""
        return self._marker(side, (self.framework.variadic(side), *VARIADIC_MARKERS))

    def optional(self, side: str) -> Marker | None:
        return self._marker(side, (self.framework.optional(side), *OPTIONAL_MARKERS))

    def _marker(self, side: str, choices: tuple[Marker | None, ...]) -> Marker | None:
        read = (one for one in choices if one and self.reads_marker(side, one) is Evidence.READ)
        return next(read, None)

    @cached_property
    def default_comparison(self) -> str | None:
        """``==`` or ``===``, where we see it compare an attribute's default so."""
        found = self._usage.operations_on("default") if self._usage else set()
        return next((operator for operator in ("==", "===") if operator in found), None)

    def indexes_by(self, key: str) -> bool:
        """Whether it uses a key of an attribute as an index, where a number is as good as text."""
        return bool(self._usage and "[]" in self._usage.operations_on(key))

    def converts(self, type_name: str) -> bool:
        """Whether we see it single out the attributes of this type."""
        return self.mentions(type_name) and bool(self._usage and self._usage.converts(type_name))

    @cached_property
    def accepted_types(self) -> tuple[str, ...] | None:
        """The attribute types on which alone it does not throw. Empty if it throws on none."""
        expected = self.framework.accepted_types
        if not self.is_present:
            return expected
        found = self._usage.accepted_types if self._usage else None
        if found is None and not expected:
            return ()
        return expected if found and set(found) == set(expected) else found
