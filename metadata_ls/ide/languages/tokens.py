"""The tokens of all embedded strings of an entry, for colouring."""

from metadata_ls.embedded.reading import Part
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.languages.mlir import entry_strings, source_map
from metadata_ls.netron.operator import Operator
from metadata_ls.text.positions import Span


def entry_tokens(file: MetadataFile, operator: Operator) -> list[tuple[Span, Part]]:
    """In the order of the text. Spans count from the start of the entry's segment."""
    body, found = file.body(operator), []
    for string in entry_strings(file.framework, body):
        source = source_map(file, operator.entry, string.path)
        tokens = string.parse(body).tokens
        found += [(source.span(token.span), token.part) for token in tokens if token.text]
    return sorted(found, key=lambda token: token[0])
