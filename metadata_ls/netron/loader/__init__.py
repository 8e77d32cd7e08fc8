"""Finds out how the Netron source in a metadata file's folder uses that file.

A *loader* is the JavaScript with which Netron opens one framework's models, such as ``onnx.js``.
A fork's loader may read other keys than Netron 9.3.8 does, so what its code shows takes priority
over our built-in description of the framework in `frameworks/table.py`.

There are three parts:

1. `reading` answers questions about the JavaScript and CSS, which it parses and never runs. A
   question is a function in `reading.questions`, and its answer is a plain value from `facts`.
2. A `FactTable` holds the answers for one loader. The `Workspace` owns the tables and fills them.
3. A `Loader` is what rules and features use. It only looks answers up in its table, and combines
   them with that built-in description. A `LoaderFolder` holds the loaders of one folder.

Some answers take seconds, and the keys that can be asked about are endless, so an answer is only
worked out when it is first wanted. A command does that on the spot. In the language server the
lookup raises `MissingFact` instead: the server has another process work the answer out, and then
repeats the check or the request. Rules and features let that exception pass, and need no code
for it.

To learn something new about loaders, add a function to `reading.questions`, and a method to
`Loader` that looks it up.
"""

from metadata_ls.netron.loader.fact_table import MissingFact
from metadata_ls.netron.loader.facts import (
    DeclaredAttribute,
    DeclaredOperator,
    DeclaredType,
    EnumMember,
    Evidence,
    Location,
)
from metadata_ls.netron.loader.folder import LoaderFolder
from metadata_ls.netron.loader.loader import Loader

__all__ = [
    "DeclaredAttribute",
    "DeclaredOperator",
    "DeclaredType",
    "EnumMember",
    "Evidence",
    "Loader",
    "LoaderFolder",
    "Location",
    "MissingFact",
]
