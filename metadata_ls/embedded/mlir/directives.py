"""Lists the keywords (directives) of MLIR assembly formats, and how Netron treats each one."""

DIRECTIVES = {
    "attr-dict": "The attributes that the format does not name, as an optional `{...}`",
    "attr-dict-with-keyword": "Like attr-dict, after the keyword `attributes`",
    "prop-dict": "The operator's properties, as an optional `<...>`",
    "type": "The type of an operand or result, or the types of `operands` or `results`",
    "functional-type": "The types of the operands and the results, as `(inputs) -> outputs`",
    "qualified": "A type or an attribute, written with its dialect's prefix",
    "custom": "Text that a function of the loader reads, registered under the name in `<...>`",
    "oilist": "Clauses, parted by `|`, that may come in any order. Each begins with a literal",
    "enum": "An attribute, written as one of the enumerants in its constraint",
    "operands": "All operands, parted by commas",
    "results": "All results",
    "regions": "All regions, parted by commas",
    "successors": "All successors, parted by commas",
    "ref": "Hands a custom directive a member that has been read before",
    "params": "All parameters of a type or attribute; not for operators",
    "struct": "Parameters as `key = value` pairs; not for operators",
}
WITH_LIST = ("type", "qualified", "functional-type", "enum", "custom")
NOT_IMPLEMENTED = ("ref", "params", "struct")
"""Netron accepts these keywords when it loads a format, but throws once a model uses the operator.
"""
IN_LISTS = (
    *("type", "ref", "qualified", "operands", "results"),
    *("regions", "successors", "attr-dict", "prop-dict"),
)
"""The keywords that may be another keyword's argument, like `operands` in `type(operands)`."""
READ_BY_NAME = ("successors", "attributes", "operands", "regions")
"""The keys of an entry under which Netron looks for the `lhs` of a format's `$lhs`, in this order.
"""
LISTS_READ_IN_FULL = ("operands", "regions", "successors")
"""MLIR requires an assembly format to mention every item of these lists of an entry, either one by
one as in `$lhs $rhs`, or all at once by a keyword such as `operands`.
"""
PUNCTUATION = r"->|\.\.\.|[-()\[\]{}:=,<>*+?|]"
"""Matches the punctuation that an assembly format may have between backticks, such as `->`."""
