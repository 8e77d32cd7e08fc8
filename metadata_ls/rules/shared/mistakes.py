"""Reports the parser's complaints ("slips") about a string such as a PyTorch signature."""

from collections.abc import Callable

from metadata_ls.checker.rule import Finding, Fix, Place, Rule, Severity, Subject
from metadata_ls.embedded.reading import Effect, Mistake, MistakeKind, Reading, causes
from metadata_ls.embedded.source_map import SourceMap
from metadata_ls.rules.shared.general import LIMIT_EXCEEDED
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import shown
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.positions import Span

_SEVERITIES = {Effect.IGNORES: Severity.INFORMATION, Effect.TOLERATES: Severity.WARNING}
# Each repair is tested by parsing the string again. This caps the characters parsed for that, so in
# a long string only the first errors get a fix.
_MOST_TEXT_RETRIED = 10_000


class CheckedString:
    """A parsed string of an entry, which turns its slips into findings and fixes in the file."""

    def __init__(
        self, subject: Subject, path: JsonPath, text: str, parse: Callable[[str], Reading]
    ) -> None:
        self._subject = subject
        self._path = path
        self._text = text
        self._parse = parse
        self.reading = parse(text)
        self.mistakes = causes(text, parse) if self.reading.mistakes else []
        self._map: SourceMap | None = None
        self._trials_left = max(_MOST_TEXT_RETRIED // len(text), 1)

    def finding(self, rule: Rule, mistake: Mistake, consequence: str, remedy: str = "") -> Finding:
        """Builds the finding for one parse error in the string, with a fix if one helps.

        `consequence` says what Netron does about the error. `remedy` is the advice if there is no
        fix.
        """
        place = self.place(mistake.span)
        if mistake.kind is MistakeKind.TOO_DEEP:
            message = f"{mistake.message}, so this string is not checked. Nest it less deeply."
            return Finding(LIMIT_EXCEEDED, place, message)
        fixes = []
        if mistake.repair and self._helps(mistake.repair):
            fixes = [self.fix(mistake.repair)]
            remedy = f"{fixes[0].title}."
        message = " ".join(filter(None, (f"{mistake.message}.", consequence, remedy)))
        return Finding(rule, place, message, fixes, severity(mistake.effect))

    def fix(self, repair: Edit) -> Fix:
        start, end, text = self._source().edit(repair)
        title = _title(self._text, repair)
        return Fix(title, False, lambda editor: editor.replace(Span(start, end), text))

    def place(self, span: Span) -> Place:
        return Place(self._path, span=self._source().span(span))

    def _helps(self, repair: Edit) -> bool:
        if not self._trials_left:
            return False
        self._trials_left -= 1
        return len(causes(apply_edits(self._text, [repair]), self._parse)) < len(self.mistakes)

    def _source(self) -> SourceMap:
        self._map = self._map or self._subject.file.source_map(self._subject.entry, self._path)
        return self._map


def severity(effect: Effect) -> Severity:
    return _SEVERITIES.get(effect, Severity.ERROR)


def _title(text: str, repair: Edit) -> str:
    old = text[repair.start : repair.end]
    if not old.strip():
        return (
            f"Insert {shown(repair.text.strip() or repair.text)}"
            if repair.text
            else "Remove the blank"
        )
    return f"Change to {shown(repair.text)}" if repair.text else f"Remove {shown(old.strip())}"
