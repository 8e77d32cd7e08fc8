"""Proposes entries for MLIR operators that a model writes in their custom syntax.

Netron can parse `%1 = arith.addf %a, %b : f32` only if an entry describes that operator's syntax.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

from metadata_ls.netron.languages.mlir import dialect_of
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.guesser import NETRONS_OWN_FILE, Candidate, Stop
from metadata_ls.runtime.languages.mlir_formats import entries_for
from metadata_ls.runtime.languages.mlir_siblings import Siblings
from metadata_ls.runtime.languages.mlir_statements import Statement, statements
from metadata_ls.runtime.opened import OpenedModel

_MISSING = re.compile(r"(?:Unsupported|Unregistered bytecode) operation '([^']+)'")
_PLACE = re.compile(r":(\d+):(\d+)\)?\.?$")
_BYTECODE_SIGNATURE = b"ML\xefR"
_OPERATOR_OF_LINE = re.compile(r"\s*(?:%[^=]*=\s*)?([\w.$]+)")
_LINES_BLAMED = 2
"""When parsing fails, the operators on this many lines up to the error are suspected.

A wrong guess at an operator's syntax may make the parser fail only on the next line.
"""


class MlirGuesser:
    def __init__(
        self,
        model: Path,
        written: list[Fields],
        own: list[Fields],
        directives: Callable[[str], list[str]],
    ) -> None:
        """``directives`` lists a dialect's parsers in mlir.js, which `custom<Name>` can call."""
        self._model, self._directives = model, directives
        self._known = {str(entry.get("name")): entry for entry in (*own, *written)}
        self._spellings: dict[str, str] = {}
        """Maps each operator to its spelling in the model, such as `return` for `func.return`."""

    @cached_property
    def _text(self) -> str:
        content = self._model.read_bytes() if self._model.is_file() else b""
        is_bytecode = content.startswith(_BYTECODE_SIGNATURE)
        return "" if is_bytecode else content.decode("utf-8-sig", errors="replace")

    def stop(self, opened: OpenedModel) -> Stop:
        error = opened.error or ""
        missing = _MISSING.findall(error)
        place = _PLACE.search(error)
        if not place:
            return Stop(len(missing), missing)
        number = int(place[1])
        lines = self._text.split("\n", number)[:number]
        for operator in missing:
            spelling = lines and re.match(r"[\w.$]+", lines[-1][int(place[2]) - 1 :])
            self._spellings[operator] = spelling[0] if spelling else operator
        # Progress is twice the line number, plus one if Netron stopped at an operator without an
        # entry. So reaching a new operator counts as further than a syntax error on the same line.
        return Stop(2 * number + len(missing), missing, suspects=self._suspects(lines))

    def _suspects(self, lines: list[str]) -> list[str] | None:
        starts = map(_OPERATOR_OF_LINE.match, lines[-_LINES_BLAMED:])
        used = {start[1] for start in starts if start}
        return [name for name, spelling in self._spellings.items() if spelling in used] or None

    def candidates(self, operator: str) -> Iterator[Candidate]:
        if operator in self._known:
            yield Candidate([self._known[operator]], NETRONS_OWN_FILE, is_guess=False)
        uses = statements(self._text, self._spellings.get(operator, operator))
        for fields, source in self._guesses(operator, uses):
            yield Candidate([{"name": operator, **fields}], source)

    def _related_directives(self, operator: str, uses: list[Statement]) -> list[str]:
        """Lists the dialect's `custom<Name>` parsers whose names share a word with the operator.

        The words that the model writes after the operator's name count too.
        """
        text = " ".join([operator.partition(".")[2], *uses[0].words])
        words = set(re.findall(r"[a-z]{3,}", text))

        def shared(directive: str) -> int:
            own_words = [word.lower() for word in re.findall(r"[A-Z][a-z]+", directive)]
            return sum(len(word) for word in words for own in own_words if own.startswith(word))

        related = filter(shared, self._directives(dialect_of(operator)))
        return sorted(related, key=shared, reverse=True)

    def _guesses(self, operator: str, uses: list[Statement]) -> Iterator[tuple[Fields, str]]:
        dialect = dialect_of(operator)
        if not uses:
            # If the model's text has no use of the operator, as in bytecode, an entry with only a
            # name is tried first.
            yield {}, "the model's call"
        siblings = Siblings(
            [entry for name, entry in self._known.items() if dialect_of(name) == dialect], uses
        )
        # This entry tells Netron to use the parsing code that mlir.js itself has for many operators
        # and dialects.
        yield {"hasCustomAssemblyFormat": True}, "the dialect's own syntax"
        for fields, name in siblings.shared_formats():
            yield fields, f"the format of {name}"
        for fields in entries_for(uses, partial(self._related_directives, operator, uses)):
            yield fields, "the model's text"
        for fields, name in siblings.rare_formats():
            yield fields, f"the format of {name}"
