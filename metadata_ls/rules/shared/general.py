"""Defines the two rules that checks in several modules report."""

from metadata_ls.checker.rule import Rule, Severity
from metadata_ls.syntax.tree import MAX_NESTING
from metadata_ls.text.files import MAX_FILE_SIZE

WRONG_SHAPE = Rule(
    "wrong-shape",
    Severity.WARNING,
    "A value has the wrong JSON type, or a required key is missing.",
    """Netron does not validate the file. It ignores or misreads most wrong values:
    `"visible": "false"`, for example, hides nothing. The finding is an error if Netron throws on
    the value, as on a category or description that is not a string, on `null` in place of an entry,
    attribute, input or output, and in some loaders on anything but a list where a list belongs. It
    is only information for a `null` that Netron treats as absent, and for a key that Netron does
    not read.""",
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
