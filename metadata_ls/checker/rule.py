"""What rules are made of, what they see, and what they find."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from metadata_ls.embedded.pytorch.signature_name import is_signature
from metadata_ls.netron.file import MetadataFile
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
    """Numbered as in the protocol."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    severity: Severity
    """The usual one; a finding whose effect differs has its own."""
    summary: str
    explanation: str
    bad: str = ""
    """A file with this fault and no other; empty if the fault cannot be shown as text."""
    good: str = ""
    framework: str = "caffe"
    beside: Mapping[str, str] = field(default_factory=dict)
    """Files that the examples need in their folder."""
    is_grouped: bool = True
    """False where each finding is a fault of its own, however many read alike."""
    obscures_structure: bool = False
    """True if, with such a fault in the file, we only guess where its entries begin and end."""
    betrays_bad_repair: bool = False
    """True if such a fault in a repaired entry shows that the repair guessed wrongly."""
    depends_on_other_entries: bool = False
    """True if mending one entry may turn one finding into many, which is then no new fault."""


class Fix(NamedTuple):
    title: str
    safe: bool
    """It takes no guess and drops no information."""
    edits: Callable[[EntryEditor], list[Edit]]
    is_only_offered: bool = False
    """Too lossy even for ``--unsafe-fixes``."""


class LateFixes:
    """Fixes that are worked out when someone asks: they are costly, or depend on other entries."""

    def __init__(self, find: Callable[[], Iterable[Fix]]) -> None:
        self._find = find

    def __iter__(self) -> Iterator[Fix]:
        return iter(self._find())


class Place(NamedTuple):
    """A value or key by its path, or a span within the segment."""

    path: JsonPath = ()
    on_key: bool = False
    span: Span | None = None
    on_bracket: bool = False
    """Only the opening bracket of the value."""


class Related(NamedTuple):
    message: str
    place: Place
    segment: Segment | None = None
    """None for the finding's own."""


@dataclass(slots=True, eq=False)
class Finding:
    rule: Rule
    place: Place
    message: Message
    fixes: Iterable[Fix] = ()
    severity: Severity | None = None
    related: Iterable[Related] = ()
    cause: str = ""
    """What to say of many such findings at once, if the message tells them apart, as by a name."""
    is_about_file: bool = False
    """True if it is marked on an entry but speaks of the whole file, so a baseline names none."""
    located: Span | None = None
    """The place within the segment, once it has been looked up."""


def at(*path: str | int) -> Place:
    return Place(path)


def at_key(*path: str | int) -> Place:
    return Place(path, on_key=True)


class Context(NamedTuple):
    """What a check of the whole file sees."""

    file: MetadataFile
    loader: Loader
    config: Config


class Subject:
    """What a check of one entry sees. Its findings are kept until the entry changes."""

    __slots__ = (
        *("attributes", "body", "config", "framework", "entry"),
        *("file", "loader", "operator", "slots", "value"),
    )

    def __init__(self, context: Context, operator: Operator) -> None:
        self.file, self.loader, self.config = context
        self.framework = self.file.framework
        self.operator = operator
        self.entry = operator.entry
        self.value = self.file.document.value(self.entry)
        self.body = body = self.file.body(operator)
        self.attributes = body.members("attributes")
        self.slots = body.members("inputs", "outputs")

    @property
    def parameters(self) -> list[Member]:
        """What has a type and a default: the attributes, and the fields of a PyTorch class."""
        if self.framework.inputs_by_name and not is_signature(self.operator.name):
            return self.attributes + self.body.members("inputs")
        return self.attributes


EntryCheck = Callable[[Subject], Iterable[Finding]]
FileCheck = Callable[[Context], Iterable[tuple[Segment, Finding]]]


class Rulebook(NamedTuple):
    """The checks that an analysis runs. They reach the checker as a value, so it knows none."""

    check_text: Callable[[MetadataFile, Segment], Iterable[Finding]]
    """Reports the places where a segment is not strict JSON."""
    entry_checks: Callable[[Subject], Iterable[EntryCheck]]
    """Chooses the checks that apply to an entry."""
    revise: Callable[[Subject, list[Finding]], None]
    """Adjusts an entry's findings in place, once all of its checks have run."""
    file_checks: tuple[FileCheck, ...]
