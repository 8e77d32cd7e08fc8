"""Describes PyTorch entries, whose names are signatures: `aten::relu(Tensor self) -> Tensor`."""

import re
from collections.abc import Iterator

from metadata_ls.embedded.pytorch.signature import parse_signature
from metadata_ls.embedded.pytorch.signature_name import is_meant_as_signature, is_signature
from metadata_ls.embedded.reading import Reading
from metadata_ls.netron.languages.language import EntryString, Language
from metadata_ls.netron.operator import Body
from metadata_ls.syntax.tree import JsonPath

_LIST_LENGTH = r"\[[0-9]+\]"


class PyTorch(Language):
    has_strings = True

    def strings(self, body: Body) -> Iterator[EntryString]:
        if is_meant_as_signature(name := body.text("name")):
            yield EntryString(body.path("name"), name)

    def holds_string(self, body: Body, path: JsonPath) -> bool:
        return path in (("name",), body.path("name"))

    def parse(self, string: EntryString, body: Body) -> Reading:
        return parse_signature(string.text)

    def is_signature(self, name: str) -> bool:
        return is_signature(name)

    def usual_type(self, name: str) -> str:
        return re.sub(_LIST_LENGTH, "[]", name).replace("SymInt", "int64").removesuffix("?")
