"""Proposals for operators: first those that the loader declares, then other frameworks'."""

import re
from typing import NamedTuple

from metadata_ls.ide.completion.catalogue import Catalogue, Known
from metadata_ls.ide.completion.members import borrowed_fields, declared_fields
from metadata_ls.ide.completion.rendering import ItemKind, Proposal, selected
from metadata_ls.ide.cursor import Cursor, Spot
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
_SENTINEL = re.compile("unknown$|reserved$|placeholderfor", re.IGNORECASE)


class OperatorDraft(NamedTuple):
    name: str
    known: Known | None
    declared: DeclaredOperator | None = None

    def source(self, file: MetadataFile) -> str:
        if self.declared:
            return f"declared by the {file.framework_name} loader"
        if not self.known:
            return "already in this file"
        titles = [match.file.title for match in self.known.matches]
        if len(titles) > 3:
            titles[2:] = [counted(len(titles) - 2, "other")]
        remark = "; not declared by this loader" if file.loader.operators_complete else ""
        return f"in {listed(titles)}{remark}"

    def fields(self, file: MetadataFile) -> Fields:
        framework, declared = file.framework, self.declared
        fields: Fields = {"name": self.name}
        if declared and declared.number is not None and framework.number_key:
            fields[framework.number_key] = declared.number
        fields |= skeleton(framework, self.name)
        if declared and declared.version:
            fields["version"] = declared.version
        if self.known and self.known.category:
            fields["category"] = self.known.category
        if declared and declared.attributes:
            fields["attributes"] = [declared_fields(one) for one in declared.attributes]
        elif not declared and self.known and "inputs" not in framework.absent_keys:
            inputs = [borrowed_fields(file, *one) for one in self.known.inputs]
            if inputs:
                fields["inputs"] = inputs
        return fields


def prepare(file: MetadataFile, others: list[MetadataFile], catalogue: Catalogue) -> Steps[None]:
    """Does ahead of time the work that the first completion would leave behind for later ones."""
    if not file.framework.describes_operators:
        return
    yield from catalogue.prepare(others)
    yield from file.build("name")
    nowhere = Cursor(file, 0, Spot.ENTRY, file.document.head)
    yield from entries(nowhere, "", others, catalogue, detect_layout(file))


def typed_name(cursor: Cursor) -> str:
    return cursor.file.document.buffer.slice(cursor.span.start, cursor.offset).strip("\"'")


def entries(
    cursor: Cursor, typed: str, others: list[MetadataFile], catalogue: Catalogue, layout: Layout
) -> Steps[list[Proposal]]:
    file = cursor.file
    items = []
    for one in (yield from _candidates(cursor, typed, others, catalogue)):
        text = entry_text(file, one.fields(file), layout)
        items.append(Proposal(one.name, ItemKind.OPERATOR, text, one.source(file)))
        yield
    # In a new file, it leads the way; elsewhere it is the last resort.
    is_first = not typed and not file.document.entries
    items.insert(0 if is_first else len(items), _empty_entry(file, typed, layout))
    return items


def _empty_entry(file: MetadataFile, typed: str, layout: Layout) -> Proposal:
    """Always on offer, with the name that is typed."""
    is_operator = file.framework.describes_operators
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
    file, typed = cursor.file, typed_name(cursor)
    candidates = yield from _candidates(cursor, typed, others, catalogue)
    # Or Enter would turn the name of a further version into a longer one.
    if _rivals(cursor, "name", typed) and all(one.name != typed for one in candidates):
        candidates.insert(0, OperatorDraft(typed, None))
    sources = {one.name: one.source(file) for one in candidates}
    return [Proposal(name, ItemKind.OPERATOR, to_token(name), why) for name, why in sources.items()]


def _rivals(cursor: Cursor, table: str, key: str) -> list[Operator]:
    """The file's operators under this key, without the one whose name is being typed."""
    return [one for one in cursor.file.by(table)[key] if one is not cursor.operator]


def _candidates(
    cursor: Cursor, typed: str, others: list[MetadataFile], catalogue: Catalogue
) -> Steps[list[OperatorDraft]]:
    file, wanted = cursor.file, letters(typed)
    if not file.framework.describes_operators:
        return []
    known = yield from catalogue.known(others)
    yield from file.build("concept")
    candidates = yield from _declared(cursor, known)
    if all(one.name != typed for one in candidates):
        candidates += _exact(cursor, typed, others, known)
    candidates += yield from _borrowed(cursor, wanted, known, [one.name for one in candidates])

    def rank(one: OperatorDraft) -> tuple[bool, bool]:
        return one.name != typed, not letters(one.name).startswith(wanted)

    return sorted(candidates, key=rank)


def _declared(cursor: Cursor, known: dict[str, Known]) -> Steps[list[OperatorDraft]]:
    """What the loader declares and the file lacks."""
    file, candidates = cursor.file, []
    if not (operators := file.loader.operators):
        return []
    own_name = cursor.operator.name if cursor.operator else None
    in_lower_case = {str(name).lower() for name in file.by("name") if name != own_name}
    for name, versions in operators.items():
        present = {one.version or 0 for one in _rivals(cursor, "name", name)}
        # An entry in the wrong case is to be renamed, not doubled.
        if _SENTINEL.match(name) or (not present and name.lower() in in_lower_case):
            continue
        for declared in versions:
            if not present or not (declared.version is None or declared.version in present):
                own = concepts(file.framework_name, name)
                candidates.append(OperatorDraft(name, known.get(own[0]) if own else None, declared))
        yield
    return candidates


def _exact(
    cursor: Cursor, typed: str, others: list[MetadataFile], known: dict[str, Known]
) -> list[OperatorDraft]:
    """The very name that is typed, if another framework has it: even beside a synonym here."""
    if not typed or _rivals(cursor, "name", typed):
        return []
    for concept in concepts(cursor.file.framework_name, typed):
        namesakes = (one for other in others for one in other.by("concept")[concept])
        if concept in known and any(short_name(one.name) == typed for one in namesakes):
            return [OperatorDraft(typed, known[concept])]
    return []


def _borrowed(
    cursor: Cursor, wanted: str, known: dict[str, Known], offered: list[str]
) -> Steps[list[OperatorDraft]]:
    """Other frameworks' operators that match the typing, and have no equivalent here yet."""
    framework_name, taken = cursor.file.framework_name, set(offered)
    covered = {concept for name in offered for concept in concepts(framework_name, name)}
    candidates: list[OperatorDraft] = []
    for concept, operator in known.items():
        if len(candidates) == MOST_BORROWED:
            break
        yield
        spellings = [one for one, key in operator.spellings.items() if wanted in key]
        if not spellings or concept in covered or _rivals(cursor, "concept", concept):
            continue
        if _rivals(cursor, "name", next(iter(operator.spellings))):
            continue
        # A spelling may mean another operator here, as PyTorch's `gather` does.
        name = next((one for one in spellings if concept in concepts(framework_name, one)), "")
        if name and name not in taken and not _rivals(cursor, "name", name):
            taken.add(name)
            candidates.append(OperatorDraft(name, operator))
    return candidates
