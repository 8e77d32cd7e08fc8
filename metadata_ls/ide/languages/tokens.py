"""Lists the tokens in an entry's signature, assembly format or MLIR types, for colouring."""

from metadata_ls.embedded.reading import Part
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.text.positions import Span


def entry_tokens(file: MetadataFile, operator: Operator) -> list[tuple[Span, Part]]:
    """Lists the range and kind of each token to colour inside an entry's strings, in text order.

    The ranges count from the start of the entry's own stretch of text, not from that of the file.
    """
    body, found = file.body(operator), []
    for string in file.language.strings(body):
        if body.inherits(string.path):
            continue
        source = file.source_map(operator.entry, string.path)
        tokens = file.language.parse(string, body).tokens
        found += [(source.span(token.span), token.part) for token in tokens if token.text]
    return sorted(found, key=lambda token: token[0])
