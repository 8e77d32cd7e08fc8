"""Completes operator names and whole entries.

Operators that the framework's code in Netron declares come first, then those of other frameworks.
"""

import re
from typing import NamedTuple

from metadata_ls.ide.completion.catalogue import Catalogue, ForeignOperator
from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.proposals.rendering import ItemKind, Proposal, selected
from metadata_ls.netron.equivalence.matching import concepts
from metadata_ls.netron.equivalence.names import short_name
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.loader import DeclaredOperator
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.rewrite.new_entry import Fields, entry_text, skeleton
from metadata_ls.syntax.values import to_token
from metadata_ls.text.display import counted, listed
from metadata_ls.text.spelling import letters
from metadata_ls.text.steps import Steps

MOST_BORROWED = 200
# Matches dummy names such as `UNKNOWN` or `RESERVED`. A format's list of operators may have them,
# but no model uses them, so they are not offered.
_NO_REAL_OPERATOR = "(?i)unknown$|reserved$|placeholderfor"


class _Candidate(NamedTuple):
    """An operator for which an entry can be offered."""

    name: str
    foreign: ForeignOperator | None = None
    declared: DeclaredOperator | None = None

    def reason(self, file: MetadataFile) -> str:
        """Says why the operator is offered, for the line beside its name in the list."""
        if self.declared:
            return f"declared by the {file.framework_name} loader"
        if not self.foreign:
            return "already in this file"
        titles = [other.title for other in self.foreign.files]
        if len(titles) > 3:
            titles[2:] = [counted(len(titles) - 2, "other")]
        remark = "; not declared by this loader" if file.loader.operators_complete else ""
        return f"in {listed(titles)}{remark}"

    def identity(self, file: MetadataFile) -> Fields:
        """Returns the new entry's name, with module and version if Netron looks it up by them."""
        fields = skeleton(file.framework, self.name)
        if self.declared and self.declared.version:
            fields["version"] = self.declared.version
        return fields


def prepare(file: MetadataFile, others: list[MetadataFile], catalogue: Catalogue) -> Steps[None]:
    """Runs one completion and discards the result, to fill the caches before the user types."""
    if not file.framework.keys.describes_operators:
        return
    yield from catalogue.prepare(others)
    yield from file.build("name")
    nowhere = Cursor(file, 0, Spot.ENTRY, file.document.head)
    yield from entries(nowhere, "", others, catalogue, detect_layout(file))


def typed_name(cursor: Cursor) -> str:
    """Returns the part of the token that lies before the cursor, without its quotes."""
    return cursor.file.document.buffer.slice(cursor.span.start, cursor.offset).strip("\"'")


def entries(
    cursor: Cursor, typed: str, others: list[MetadataFile], catalogue: Catalogue, layout: Layout
) -> Steps[list[Proposal]]:
    """Proposes whole entries, for a cursor that stands between entries."""
    file, items = cursor.file, []
    candidates = yield from _candidates(cursor, typed, others, catalogue)
    yield from file.build("family with category")
    for candidate in candidates:
        text = entry_text(file, catalogue.draft(file, candidate.identity(file)), layout)
        items.append(Proposal(candidate.name, ItemKind.OPERATOR, text, candidate.reason(file)))
        yield
    # The empty entry is the likeliest choice in a new file, and the last resort in any other.
    is_first = not typed and not file.document.entries
    items.insert(0 if is_first else len(items), _empty_entry(file, typed, layout))
    return items


def _empty_entry(file: MetadataFile, typed: str, layout: Layout) -> Proposal:
    """Proposes a bare entry with the typed name, for an operator that no framework knows."""
    is_operator = file.framework.keys.describes_operators
    label = "new operator" if is_operator else "new entry"
    name = "" if label.startswith(typed) else typed
    text = entry_text(file, skeleton(file.framework, ""), layout)
    text = text.replace('""', f'"{selected(to_token(name)[1:-1])}"', 1)
    if name:
        return Proposal(f"{name} ({label})", ItemKind.SKELETON, text, "empty")
    return Proposal(label, ItemKind.SKELETON, text, "empty", leads_on=is_operator)


def names(
    cursor: Cursor, others: list[MetadataFile], catalogue: Catalogue
) -> Steps[list[Proposal]]:
    """Proposes operators' names, for a cursor in the value of an entry's `name`."""
    file, typed = cursor.file, typed_name(cursor)
    candidates = yield from _candidates(cursor, typed, others, catalogue)
    # If the typed name has an entry already, the user may be adding another version of it. The name
    # is offered first, or else Enter would accept some longer name from the list.
    if _other_entries(cursor, "name", typed) and typed not in _names_of(candidates):
        candidates.insert(0, _Candidate(typed))
    reasons = {candidate.name: candidate.reason(file) for candidate in candidates}
    return [Proposal(name, ItemKind.OPERATOR, to_token(name), why) for name, why in reasons.items()]


def _names_of(candidates: list[_Candidate]) -> set[str]:
    return {candidate.name for candidate in candidates}


def _other_entries(cursor: Cursor, table: str, key: str) -> list[Operator]:
    """Looks up `key` in one of the file's indexes, such as a name in the index "name".

    The entry that the user is typing is left out of the result.
    """
    return [operator for operator in cursor.file.by(table)[key] if operator is not cursor.operator]


def _candidates(
    cursor: Cursor, typed: str, others: list[MetadataFile], catalogue: Catalogue
) -> Steps[list[_Candidate]]:
    file, wanted = cursor.file, letters(typed)
    if not file.framework.keys.describes_operators:
        return []
    foreign = yield from catalogue.operators(others)
    yield from file.build("concept")
    yield from file.build("name")
    candidates = yield from _declared(cursor)
    if typed not in _names_of(candidates):
        candidates += _exactly_as_typed(cursor, typed, others, foreign)
    candidates += yield from _borrowed(cursor, wanted, foreign, _names_of(candidates))

    def rank(candidate: _Candidate) -> tuple[bool, bool]:
        return candidate.name != typed, not letters(candidate.name).startswith(wanted)

    return sorted(candidates, key=rank)


def _declared(cursor: Cursor) -> Steps[list[_Candidate]]:
    """Finds the operators and versions that Netron's code declares but that have no entry yet."""
    file, candidates = cursor.file, []
    if not (operators := file.loader.operators):
        return []
    own_name = cursor.operator.name if cursor.operator else None
    in_lower_case = {str(name).lower() for name in file.by("name") if name != own_name}
    for name, versions in operators.items():
        present = {entry.version or 0 for entry in _other_entries(cursor, "name", name)}
        # If the file has `relu` where the loader declares `Relu`, that entry needs renaming, so no
        # second entry is offered.
        if re.match(_NO_REAL_OPERATOR, name) or (not present and name.lower() in in_lower_case):
            continue
        for declared in versions:
            if not present or not (declared.version is None or declared.version in present):
                candidates.append(_Candidate(name, declared=declared))
        yield
    return candidates


def _exactly_as_typed(
    cursor: Cursor, typed: str, others: list[MetadataFile], foreign: dict[str, ForeignOperator]
) -> list[_Candidate]:
    """Offers exactly the typed name, if some other framework has an operator of that name.

    This lets the user add `Convolution` even to a file that has the synonym `Conv`.
    """
    if not typed or _other_entries(cursor, "name", typed):
        return []
    for concept in concepts(cursor.file.framework_name, typed):
        operators = (operator for other in others for operator in other.by("concept")[concept])
        if concept in foreign and any(short_name(operator.name) == typed for operator in operators):
            return [_Candidate(typed, foreign[concept])]
    return []


def _borrowed(
    cursor: Cursor, wanted: str, foreign: dict[str, ForeignOperator], offered: set[str]
) -> Steps[list[_Candidate]]:
    """Finds other frameworks' operators that match the typed text and that this file lacks."""
    framework_name, taken = cursor.file.framework_name, set(offered)
    covered = {concept for name in offered for concept in concepts(framework_name, name)}
    candidates: list[_Candidate] = []
    for concept, operator in foreign.items():
        if len(candidates) == MOST_BORROWED:
            break
        yield
        if concept in covered or _other_entries(cursor, "concept", concept):
            continue
        spellings = [name for name, plain in operator.spellings.items() if wanted in plain]
        if not spellings or _other_entries(cursor, "name", next(iter(operator.spellings))):
            continue
        # Skip a name that means a different operator in this framework, as `gather` does in
        # PyTorch.
        name = next((name for name in spellings if concept in concepts(framework_name, name)), "")
        if name and name not in taken and not _other_entries(cursor, "name", name):
            taken.add(name)
            candidates.append(_Candidate(name, operator))
    return candidates
