"""What the loaders of PyTorch and MLIR say of the languages inside their files' strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from metadata_ls.netron.loader.classes import Class, Classes
from metadata_ls.netron.loader.facts import Location
from metadata_ls.netron.loader.script import (
    Script,
    ancestors,
    arguments,
    dotted,
    field,
    kind,
    last_name,
    literal,
    parent,
    parts,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_REGISTER = "registerCustomDirective"
_TYPE_SWITCH = "parseBaseType"

CustomDirectives = dict[str, Callable[[], Location]]


class TorchLoader:
    """pytorch.js, and python.js, which holds its parser of signatures. Either may be absent."""

    def __init__(self, script: Callable[[], Script | None], python: Callable[[], Script | None]):
        self._script = script
        self._python = python

    @cached_property
    def parses_signatures(self) -> bool:
        """Before Netron 8 an operator's arguments stood in `inputs`, not in its name."""
        script = self._script()
        if not script:
            return True
        holders = (parent(parent(node)) for node in script.occurrences("FunctionSchema"))
        return any(last_name(holder) == "parse" for holder in holders)

    def __contains__(self, name: object) -> bool:
        """Whether it knows a type or class of this name."""
        if "." in str(name):
            script = self._script()
            return bool(script and script.mentions(str(name)))
        python = self._python()
        if not python:
            return False
        # python.js is large, so it is parsed only if the name stands in quotes near the switch.
        data, method = python.data, _TYPE_SWITCH.encode()
        near = data[data.find(method) : data.rfind(method)]
        if not re.search(f"['\"`]{re.escape(str(name))}['\"`]".encode(), near):
            return False
        return any(
            kind(parent(parent(node))) == "switch_case" and _method_around(node) == _TYPE_SWITCH
            for node in python.occurrences(str(name))
        )


class MlirLoader:
    """mlir.js. None means that it is absent, or that we cannot tell."""

    def __init__(self, script: Script | None) -> None:
        self._script = script
        self._classes = Classes(script) if script else None
        self._class = lru_cache(maxsize=512)(self._find_class)
        self._registered_in = lru_cache(maxsize=512)(_registered_in)
        self._class_name = lru_cache(maxsize=512)(self._find_class_name)
        self.custom_directives = lru_cache(maxsize=512)(self._find_custom_directives)

    @cached_property
    def directives(self) -> frozenset[str] | None:
        """The words that its parser of assembly formats accepts."""
        parser = self._class_called("AssemblyFormatParser")
        words = _first_strings(parser.occurrences("accept")) if parser else ()
        return frozenset(word for word in words if word[:1].isalpha()) or None

    def lacks_dialect(self, dialect: str) -> bool:
        """Then no entry of that dialect is ever read."""
        return bool(self._class_name("builtin")) and not self._class_name(dialect)

    @cached_property
    def dialects(self) -> tuple[str, ...]:
        """The names in its table of dialects."""
        table = self._class_called("DialectContext")
        quoted = re.findall(r"""['"`](\w+)['"`]\s*,""", text(table.node)) if table else ()
        return tuple(name for name in dict.fromkeys(quoted) if self._class_name(name))

    def renames(self, operator: str) -> bool:
        """Whether a pair such as `['amx.tile_zero', 'x86.amx.tile_zero']` gives it another name."""
        gap = r"(?:\s|/\*(?s:.*?)\*/|//.*)*+"  # Blanks and comments.
        pair = rf"""\[{gap}['"`]{re.escape(operator)}['"`]{gap},{gap}['"`]"""
        return bool(self._script and re.search(pair.encode(errors="replace"), self._script.data))

    def builds_type(self, constraint: str) -> bool:
        """Whether it can make a type from the constraint alone, as it does for `I32`."""
        if not self._script:
            # MLIR's constraints that admit many types are named like `AnyTensor` and `FloatLike`.
            return not constraint.startswith("Any") and not constraint.endswith("Like")
        name = constraint.partition("<")[0]
        return any(any(holder.occurrences(name)) for holder in self._lineage("builtin", name))

    def has_code_for(self, operator: str) -> bool:
        """Whether the dialect's class names the operator, and so may read it without its format."""
        lineage = self._lineage(operator.partition(".")[0], operator)
        return any(any(one.occurrences(operator)) for one in lineage)

    def _find_custom_directives(self, dialect: str) -> CustomDirectives | None:
        if not self._script:
            return None
        holders = list(self._lineage(dialect, _REGISTER))
        if not self._class_name("builtin") and self._script.mentions(_REGISTER):
            # Its table of dialects is new to us, so any registration may be this dialect's.
            holders = [Class(self._script, self._script.root)]
        found: CustomDirectives = {}
        for own in map(self._registered_in, reversed(holders)):
            if own is None:
                return None
            found |= own
        return found or None

    def _lineage(self, dialect: str, as_far_as: str) -> Iterator[Class]:
        """The dialect's class, and then those that it extends."""
        name, seen = self._class_name(dialect), set()
        while name and name not in seen and (found := self._class(name, as_far_as)):
            yield found
            seen.add(name)
            name = found.parent_name

    def _find_class(self, name: str, as_far_as: str | None = None) -> Class | None:
        return self._classes.named(name, as_far_as) if self._classes else None

    def _class_called(self, short_name: str) -> Class | None:
        return self._class(self._classes.called(short_name)) if self._classes else None

    def _find_class_name(self, dialect: str) -> str:
        """From `['arith', _.ArithDialect]`, or from `set('arith', new _.ArithDialect())`."""
        table = self._class_called("DialectContext")
        for node in table.occurrences(dialect) if table else ():
            pair = parts(parent(parent(node)))
            is_key = len(pair) == 2 and literal(pair[0]) == dialect
            if is_key and (name := dotted(field(pair[1], "constructor") or pair[1])):
                return name
        return ""


def _registered_in(holder: Class) -> CustomDirectives | None:
    """None if a name is computed."""
    found: CustomDirectives = {}
    for call in _calls(holder.occurrences(_REGISTER)):
        first = next(iter(arguments(call)), None)
        if not first or not isinstance(name := literal(first), str):
            return None
        found[name] = partial(holder.locate, first)
    return found


def _calls(methods: Iterable[Node]) -> Iterator[Node]:
    for method in methods:
        call = parent(parent(method))
        if call and kind(call) == "call_expression":
            yield call


def _first_strings(methods: Iterable[Node]) -> Iterator[str]:
    for call in _calls(methods):
        if isinstance(word := literal(next(iter(arguments(call)), None)), str):
            yield word


def _method_around(node: Node) -> str:
    method = next((one for one in ancestors(node) if kind(one) == "method_definition"), None)
    return text(field(method, "name"))
