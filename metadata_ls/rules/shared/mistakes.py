"""Reports the mistakes that a parser finds inside a string, such as a PyTorch signature."""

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
# A repair that the parser suggests is tested by parsing the repaired string. This limits the
# characters parsed for those tests, so in a long string only the first mistakes get a fix.
_MOST_TEXT_RETRIED = 10_000


class CheckedString:
    """Parses a JSON string that holds code, such as a PyTorch signature or an MLIR assembly format.

    It builds findings and fixes for the string's mistakes, converting positions in the string to
    positions in the file.
    """

    def __init__(
        self, subject: Subject, path: JsonPath, text: str, parse: Callable[[str], Reading]
    ) -> None:
        self._subject = subject
        self._path = path
        self._text = text
        self._parse = parse
        self.reading = parse(text)
        self.mistakes = causes(text, parse) if self.reading.mistakes else []
        self._source_map: SourceMap | None = None
        self._trials_left = max(_MOST_TEXT_RETRIED // len(text), 1)

    def finding(self, rule: Rule, mistake: Mistake, consequence: str, remedy: str = "") -> Finding:
        """Builds the finding for one mistake in the string, with a fix if its repair helps.

        `consequence` is a sentence on what the mistake does in Netron. `remedy` is the advice to
        show if there is no fix.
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
        """True if the string has fewer mistakes after the repair than before."""
        if not self._trials_left:
            return False
        self._trials_left -= 1
        return len(causes(apply_edits(self._text, [repair]), self._parse)) < len(self.mistakes)

    def _source(self) -> SourceMap:
        self._source_map = self._source_map or self._subject.file.source_map(
            self._subject.entry, self._path
        )
        return self._source_map


def severity(effect: Effect) -> Severity:
    return _SEVERITIES.get(effect, Severity.ERROR)


def _title(text: str, repair: Edit) -> str:
    old = text[repair.start : repair.end]
    if old.strip():
        return f"Change to {shown(repair.text)}" if repair.text else f"Remove {shown(old.strip())}"
    if repair.text:
        return f"Insert {shown(repair.text.strip() or repair.text)}"
    return "Remove the blank"
