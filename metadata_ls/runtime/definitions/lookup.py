"""Holds the operator definitions that `--from-python` read, and finds the one for an entry."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.operator import Operator
from metadata_ls.rewrite.new_entry import Fields


class Definition(NamedTuple):
    framework: str
    """Names the framework whose metadata file the entry fits."""
    fields: Fields
    source: str
    """Names the module or package that defines the operator."""
    is_own: bool
    """True if the user's module registered the operator, and False for a framework's built-in."""

    @property
    def identity(self) -> Fields:
        """The keys by which Netron finds the entry."""
        fields = self.fields
        return {key: fields[key] for key in ("name", "module", "version") if key in fields}


class Definitions:
    def __init__(self, definitions: Iterable[Definition] = ()) -> None:
        """Keeps the first of several definitions for one version or overload of an operator."""
        self._by_operator: dict[tuple[str, str, str], dict[object, Definition]] = {}
        self._newest_opsets: Counter[str] = Counter()
        for definition in definitions:
            fields = definition.fields
            name, module = fields["name"].partition("(")[0], fields.get("module", "")
            self._newest_opsets[module] = max(self._newest_opsets[module], _version(definition))
            key = (definition.framework, module, name)
            self._by_operator.setdefault(key, {}).setdefault(fields.get("version"), definition)

    def __iter__(self) -> Iterator[Definition]:
        for versions in self._by_operator.values():
            yield from versions.values()

    def __bool__(self) -> bool:
        return bool(self._by_operator)

    def own(self) -> "Definitions":
        """Returns only the operators that the user's module registered, without built-in ones."""
        return Definitions(definition for definition in self if definition.is_own)

    def frameworks(self) -> list[str]:
        return sorted({definition.framework for definition in self})

    def fitting(self, file: MetadataFile) -> list[Definition]:
        """Lists the definitions that are for this metadata file's framework."""
        return [definition for definition in self if definition.framework == file.framework_name]

    def find(self, file: MetadataFile, operator: Operator) -> Definition | None:
        """Returns the definition of the operator that this entry describes.

        Returns None if the entry is for a newer opset than the installed onnx knows, since the
        operator may have changed in that opset.
        """
        if not self._by_operator or operator.recency > self._newest_opsets[operator.module]:
            return None
        return self.in_force(file, operator)

    def in_force(self, file: MetadataFile, operator: Operator) -> Definition | None:
        """Returns the newest definition up to the entry's version, just as Netron picks entries."""
        key = (file.framework_name, operator.module, operator.lookup_name(file.framework))
        # Version 0, which is for models that import no opset, is treated as version 1.
        version = max(operator.recency, 1)
        in_force = [
            definition
            for definition in self._by_operator.get(key, {}).values()
            if _version(definition) <= version
        ]
        return max(in_force, key=_version, default=None)

    def overloads(self, file: MetadataFile, name: str) -> list[Definition]:
        """Lists the definitions of a PyTorch operator such as `aten::add`, for each overload."""
        return [
            definition
            for (framework, _, overload), versions in self._by_operator.items()
            if framework == file.framework_name and overload.partition(".")[0] == name
            for definition in versions.values()
        ]


def _version(definition: Definition) -> int:
    return int(definition.fields.get("version", 0))


NO_DEFINITIONS = Definitions()
