"""The rules that are reported both for a whole file and for the parts of an entry."""

from metadata_ls.checker.rule import Rule, Severity
from metadata_ls.syntax.tree import MAX_NESTING
from metadata_ls.text.files import MAX_FILE_SIZE

WRONG_SHAPE = Rule(
    "wrong-shape",
    Severity.WARNING,
    "A value has the wrong JSON type, or a required key is missing.",
    """Netron checks no types. It ignores or misreads most wrong values: `"visible": "false"`
    hides nothing. It throws on some, which makes the finding an error: a category or description
    that is not a string, a `null` entry or member, and in some loaders a list that is none. A
    `null` that Netron takes as absent, and any value of a key that it does not read, are
    information.""",
    bad='[\n  { "name": "Relu", "attributes": [{ "name": "engine", "visible": "false" }] }\n]',
    good='[\n  { "name": "Relu", "attributes": [{ "name": "engine", "visible": false }] }\n]',
)
LIMIT_EXCEEDED = Rule(
    "limit-exceeded",
    Severity.ERROR,
    "The file is too large or too deeply nested to check.",
    f"""The limits are {MAX_FILE_SIZE // 2**20} MB and {MAX_NESTING} levels of nesting. Netron's
    largest file has 9.4 MB, and its deepest has 7 levels.""",
    obscures_structure=True,
)
