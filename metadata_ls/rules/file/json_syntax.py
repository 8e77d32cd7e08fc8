"""Reports the faults of syntax and encoding that keep Netron from loading the file."""

from collections.abc import Iterator

from metadata_ls.checker.rule import Context, Finding, Fix, Place, Rule, Severity
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rewrite.strict import strict_spelling
from metadata_ls.rules.file.root_fixes import STARTERS, WRAP_IN_LIST
from metadata_ls.rules.shared.fixes import start_new_object
from metadata_ls.rules.shared.general import LIMIT_EXCEEDED, WRONG_SHAPE
from metadata_ls.syntax.segment import Segment
from metadata_ls.syntax.tree import MAX_NESTING, Problem, ProblemKind
from metadata_ls.syntax.values import json_type
from metadata_ls.text.files import BOM
from metadata_ls.text.positions import Span

_GOOD = '[\n  { "name": "Relu" }\n]'
_FAILS = "so Netron cannot load the file and models of this format fail to open"

SYNTAX_ERROR = Rule(
    "syntax-error",
    Severity.ERROR,
    "The text is not JSON.",
    """Netron reads the file with `JSON.parse`, so a single error makes every model of the format
    fail to open. Until the error is repaired, the entry that contains it is checked only for being
    a duplicate. If a comma or quote seems to be missing, an unsafe fix adds it.""",
    bad='[\n  { "name": "Relu" "category": "Activation" }\n]',
    good='[\n  { "name": "Relu", "category": "Activation" }\n]',
    is_grouped=False,
    obscures_structure=True,
)
NOT_STRICT_JSON = Rule(
    "not-strict-json",
    Severity.ERROR,
    "The text is JSON5, which Netron cannot load.",
    """Netron does not accept comments, trailing commas, single quotes, unquoted keys or hexadecimal
    numbers. The fix rewrites them as JSON, and is safe unless it drops a comment. A backslash that
    starts no JSON escape, as in `\\alpha` or `\\d+`, is assumed to be part of the text, and the fix
    doubles it. That is unsafe if the string also has a valid escape that may be TeX or a path, such
    as the `\\b` of `\\beta`. This rule does not apply to a file named `*-metadata.json5`, in which
    a backslash has its JSON5 meaning; `metadata-ls migrate` converts such a file to JSON.""",
    bad='[\n  { "name": "Relu" },\n]',
    good=_GOOD,
)
TEXT_BEFORE_JSON = Rule(
    "text-before-json",
    Severity.ERROR,
    "A line of text, such as a file name, comes before the opening `[`.",
    """Netron cannot load the file. The rest of it is checked as usual, and if the line names a
    metadata file, that name decides which framework's rules apply. Removing the line is safe if it
    only repeats the file's name.""",
    bad="source/caffe-metadata.json\n" + _GOOD,
    good=_GOOD,
)
BYTE_ORDER_MARK = Rule(
    "byte-order-mark",
    Severity.ERROR,
    "The file starts with a byte order mark.",
    """Some Windows tools put the invisible character U+FEFF at the start of a UTF-8 file. Browsers
    strip it, but Netron's desktop app and its tests pass it on to `JSON.parse`, which rejects
    it.""",
)
WRONG_ENCODING = Rule(
    "wrong-encoding",
    Severity.ERROR,
    "The file is not UTF-8.",
    """Netron reads the file as UTF-8. It shows invalid bytes inside a string as the replacement
    character U+FFFD, and cannot load the file if they occur elsewhere, as in UTF-16. The command
    line reports only the first such byte, and neither checks nor rewrites the file until it is
    saved as UTF-8.""",
)
EMPTY_FILE = Rule(
    "empty-file",
    Severity.ERROR,
    "The file is empty.",
    """Netron cannot load an empty file, because it is not JSON. Write `[]` if there are no
    operators.""",
)
MERGE_CONFLICT = Rule(
    "merge-conflict",
    Severity.ERROR,
    "The file has merge-conflict markers.",
    """Netron cannot load the file until the conflict is resolved. The first side of each conflict
    is checked as usual, and the other side is skipped.""",
    bad='[\n<<<<<<< ours\n  { "name": "Relu" }\n=======\n  { "name": "ReLU" }\n>>>>>>> theirs\n]',
    good=_GOOD,
    is_grouped=False,
)

_SAFELY_REWRITTEN = (ProblemKind.JSON5, ProblemKind.BACKSLASH, ProblemKind.BYTE_ORDER_MARK)
_BARE_BACKSLASH = "This string has a backslash that starts no valid escape"
_BOM_MESSAGE = (
    "The file starts with a byte order mark (BOM), which JSON.parse rejects, so Netron's desktop"
    " app cannot load it. Save it as UTF-8 without BOM."
)


def check_text(file: MetadataFile, segment: Segment) -> Iterator[Finding]:
    in_conflict = any(problem.kind is ProblemKind.CONFLICT for problem in segment.problems)
    for problem in segment.problems:
        if in_conflict and problem.kind is ProblemKind.SYNTAX:
            continue
        if finding := _finding(file, segment, problem):
            yield finding


def is_safe_to_replace(file: MetadataFile, segment: Segment, problem: Problem) -> bool:
    """True if text that is not strict JSON, such as a trailing comma, has a lossless repair."""
    if problem.kind is ProblemKind.TITLE:
        return problem.detail.endswith(file.name) and len(problem.detail.split()) == 1
    spelling = strict_spelling(file, segment, problem)
    return problem.kind in _SAFELY_REWRITTEN and spelling is not None and not spelling.is_guess


def _finding(file: MetadataFile, segment: Segment, problem: Problem) -> Finding | None:
    def fix(title: str) -> list[Fix]:
        if not strict_spelling(file, segment, problem):
            return []
        # The fix is unsafe in an entry with a syntax error, where what looks like JSON5 may be the
        # inside of a string.
        safe = is_safe_to_replace(file, segment, problem) and not segment.broken
        return [Fix(title, safe, lambda editor: editor.make_strict(problem))]

    place = Place(span=problem.span)
    match problem.kind:
        case ProblemKind.SYNTAX:
            message = f"{problem.detail}, {_FAILS}."
            finding = Finding(SYNTAX_ERROR, place, message, fix("Repair the syntax"))
            return _missing_braces(segment, problem) or finding
        case ProblemKind.BACKSLASH if not file.is_json5:
            rule = SYNTAX_ERROR if problem.strict is None else NOT_STRICT_JSON
            message = f"{_BARE_BACKSLASH}, {_FAILS}. Double the backslashes."
            return Finding(rule, place, message, fix("Double the backslashes"))
        case ProblemKind.BACKSLASH if problem.strict is None:
            return Finding(SYNTAX_ERROR, place, f"{_BARE_BACKSLASH}, {_FAILS}. Double it.")
        case ProblemKind.LFS_POINTER:
            message = f"This is a Git LFS pointer, not the content, {_FAILS}. Run `git lfs pull`."
            return Finding(SYNTAX_ERROR, place, message)
        case ProblemKind.JSON5 | ProblemKind.COMMENT if not file.is_json5:
            if problem.strict is None:
                remedy = "Write another value"
            elif problem.strict == "":
                remedy = "Remove it"
            else:
                remedy = "Write it as strict JSON"
            message = f"{problem.detail} is JSON5, not JSON, {_FAILS}. {remedy}."
            return Finding(NOT_STRICT_JSON, place, message, fix(remedy))
        case ProblemKind.TITLE:
            message = f"There is text before the JSON, {_FAILS}. Remove this title line."
            return Finding(TEXT_BEFORE_JSON, place, message, fix("Remove the title line"))
        case ProblemKind.BYTE_ORDER_MARK:
            return Finding(BYTE_ORDER_MARK, place, _BOM_MESSAGE, fix("Remove the mark"))
        case ProblemKind.CONFLICT:
            message = (
                f"This is a merge conflict marker, {_FAILS}. Resolve the conflict; until then,"
                " nothing is fixed in bulk."
            )
            return Finding(MERGE_CONFLICT, place, message)
        case ProblemKind.EMPTY:
            message = "The file is empty, which is not JSON. Write `[]` if there are no operators."
            return Finding(EMPTY_FILE, place, message, STARTERS)
        case ProblemKind.NESTING:
            message = (
                f"The nesting is too deep: the limit is {MAX_NESTING} levels."
                " The file is not checked from here on."
            )
            return Finding(LIMIT_EXCEEDED, place, message)
    return None


def _missing_braces(segment: Segment, problem: Problem) -> Finding | None:
    """Reports a missing `}, {` between two objects, or returns None for any other syntax error.

    The parser sees only a missing comma. A second `name` key shows that a new object starts there.
    """
    if not segment.broken_tree or not (problem.strict or "").endswith(","):
        return None
    for path, node in segment.broken_tree.walk():
        index = node.second_object() if not path or isinstance(path[-1], int) else None
        if index and node.pairs[index - 1].span.end == problem.span.end:
            what = "item" if path else "entry"
            message = f'A second "name" starts a new {what}, but `}}, {{` is missing, {_FAILS}.'
            fixes = [start_new_object(node, index, what)]
            return Finding(SYNTAX_ERROR, Place(span=problem.span), message, fixes)
    return None


def check_encoding(context: Context) -> Iterator[tuple[Segment, Finding]]:
    file, document = context.file, context.file.document
    if file.saved_with_bom and document.buffer.slice(0, 1) != BOM:
        yield document.head, Finding(BYTE_ORDER_MARK, Place(span=Span(0, 0)), _BOM_MESSAGE)
    if file.wrong_encoding:
        offset = min(file.wrong_encoding.offset, len(document.buffer))
        message = (
            f"The file is not UTF-8 here (byte 0x{file.wrong_encoding.byte:02X}), so Netron"
            " garbles the text or cannot load it. Save the file as UTF-8."
        )
        place = Place(span=Span(offset, min(offset + 1, len(document.buffer))))
        yield document.head, Finding(WRONG_ENCODING, place, message)


def check_brackets(context: Context) -> Iterator[tuple[Segment, Finding]]:
    """Reports a missing `[` or `]` around the whole list of entries."""
    document = context.file.document
    first, last = document.segments[1], document.segments[-2]
    if document.is_array and document.is_closed:
        return
    lacks_both = not document.is_array and not document.is_closed and first is not document.tail
    is_bare_entry = lacks_both and isinstance(document.value(first), dict)
    if document.tail.problems and not is_bare_entry:
        return
    if document.is_array:
        if not last.broken:
            place = Place(span=Span(max(last.end - 1, 0), last.end))
            message = f"The closing `]` is missing after this, {_FAILS}."
            yield last, Finding(SYNTAX_ERROR, place, message)
    elif first is not document.tail or document.is_closed:
        place = Place(span=Span(first.start, first.start + 1))
        fixes = [WRAP_IN_LIST] if is_bare_entry else []
        if document.is_closed or first is not last or first.has_comma:
            message = f"The opening `[` is missing before this, {_FAILS}."
            yield first, Finding(SYNTAX_ERROR, place, message, fixes)
        elif is_bare_entry or not first.broken:
            message = (
                f"The top level is a JSON {json_type(document.value(first))}, not an array, so"
                " Netron finds no operators in it. Put the entries in `[` and `]`."
            )
            yield first, Finding(WRONG_SHAPE, place, message, fixes)
