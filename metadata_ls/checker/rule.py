"""Defines a rule, the input that its checks get, and the findings and fixes that they return."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.loader import Loader
from metadata_ls.netron.operator import Member, Operator
from metadata_ls.rewrite.entry_editor import EntryEditor
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.advice import Message
from metadata_ls.text.edits import Edit
from metadata_ls.text.positions import Span
from metadata_ls.workspace.config import Config


class Severity(IntEnum):
    """How serious a finding is. The numbers are those of the Language Server Protocol."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Rule:
    """A kind of fault, with the text and the examples that `metadata-ls explain` prints for it."""

    name: str
    severity: Severity
    """The default severity. A finding with a milder or worse effect sets its own."""
    summary: str
    explanation: str
    bad: str = ""
    """An example file with only this fault, or empty if text cannot show the fault."""
    good: str = ""
    framework: str = "caffe"
    beside: Mapping[str, str] = field(default_factory=dict)
    """The name and text of each other file, such as a loader, that the examples need."""
    is_grouped: bool = True
    """True if many similar findings may be shown as one report."""
    obscures_structure: bool = False
    """True for a fault, such as a syntax error, that leaves unclear where entries end."""
    betrays_bad_repair: bool = False
    """True if this fault is a sign that a fix for a syntax error has guessed wrongly.

    Other faults that appear after such a fix are taken for old ones that the error had hidden.
    """
    depends_on_other_entries: bool = False
    """True if fixing one entry can make this rule report other, unchanged entries.

    Those findings do not count as harm that the fix has done.
    """
    judges_by_resemblance: bool = False
    """True if the rule only suspects a word because a commoner one looks like it.

    Such a finding does not keep a name that a model really has from being written.
    """


class Fix(NamedTuple):
    title: str
    safe: bool
    """True if the fix involves no guess and drops no information."""
    edits: Callable[[EntryEditor], list[Edit]]
    is_only_offered: bool = False
    """True if the fix loses so much that not even ``--unsafe-fixes`` applies it."""


class LateFixes:
    """A finding's fixes, worked out on demand, since they are slow or depend on other entries."""

    def __init__(self, find: Callable[[], Iterable[Fix]]) -> None:
        self._find = find

    def __iter__(self) -> Iterator[Fix]:
        return iter(self._find())


class Place(NamedTuple):
    """Where a finding is marked: a JSON path within the entry, or a span of the entry's text."""

    path: JsonPath = ()
    on_key: bool = False
    span: Span | None = None
    on_bracket: bool = False
    """True if only the value's opening bracket is marked."""


class Related(NamedTuple):
    message: str
    place: Place
    segment: Segment | None = None
    """The entry that holds the place, or None if it is the finding's own entry."""


@dataclass(slots=True, eq=False)
class Finding:
    """One fault that a check has found, before the user's settings are applied to it."""

    rule: Rule
    place: Place
    message: Message
    fixes: Iterable[Fix] = ()
    severity: Severity | None = None
    related: Iterable[Related] = ()
    cause: str = ""
    """A message that suits a whole group of such findings, if their own messages differ."""
    is_about_file: bool = False
    """True if the finding is about the whole file, so a baseline lists it under no operator."""
    located: Span | None = None
    """Caches the text range of `place`. It is relative to the entry, which edits may move."""


def at(*path: str | int) -> Place:
    return Place(path)


def at_key(*path: str | int) -> Place:
    return Place(path, on_key=True)


class Context(NamedTuple):
    """The input of a check that looks at the whole file."""

    file: MetadataFile
    loader: Loader
    config: Config


class Subject:
    """The input of a check that looks at one entry.

    Such a check must not look at other entries, since it only runs again when this entry changes.
    """

    __slots__ = (
        *("attributes", "body", "config", "framework", "entry"),
        *("file", "loader", "members", "operator", "slots", "value"),
    )

    def __init__(self, context: Context, operator: Operator) -> None:
        self.file, self.loader, self.config = context
        self.framework = self.file.framework
        self.operator = operator
        self.entry = operator.entry
        self.value = self.file.document.value(self.entry)
        self.body = body = self.file.body(operator)
        self.members = body.all_members()
        """The objects in all of the entry's lists, such as its attributes, inputs and outputs."""
        self.attributes = body.members("attributes")
        self.slots = body.members("inputs", "outputs")

    @property
    def parameters(self) -> list[Member]:
        """Lists what can have a type and a default: attributes, and a PyTorch class's fields."""
        if self.framework.members.inputs_by_name and not is_signature(self.operator.name):
            return self.attributes + self.body.members("inputs")
        return self.attributes


EntryCheck = Callable[[Subject], Iterable[Finding]]
FileCheck = Callable[[Context], Iterable[tuple[Segment, Finding]]]


class Rulebook(NamedTuple):
    """The checks to run on a file. They are passed in, so that the checker imports no rule."""

    check_text: Callable[[MetadataFile, Segment], Iterable[Finding]]
    """Reports where a piece of the file, usually one entry, is not strict JSON."""
    entry_checks: Callable[[Framework], Iterable[EntryCheck]]
    """Chooses the checks that run on each entry of a framework's file."""
    needed_keys: Mapping[EntryCheck, frozenset[str]]
    """A check that is listed here runs only on the entries that have one of its keys."""
    revise: Callable[[Subject, list[Finding]], None]
    """Adjusts an entry's findings in place, once all of its checks have run."""
    file_checks: tuple[FileCheck, ...]
