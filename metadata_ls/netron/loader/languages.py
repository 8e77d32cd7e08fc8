"""Tells which signature and assembly format syntax the PyTorch and MLIR loaders support."""

from functools import cached_property

from metadata_ls.netron.loader.fact_table import FactTable
from metadata_ls.netron.loader.facts import SourceRange
from metadata_ls.netron.loader.reading import questions


class TorchLoader:
    """Facts about pytorch.js, and about python.js, which holds its parser of signatures."""

    def __init__(self, facts: FactTable) -> None:
        self._facts = facts

    @property
    def parses_signatures(self) -> bool:
        """False before Netron 8, when an operator's arguments stood in `inputs`, not its name."""
        return self._facts.look_up(questions.parses_signatures)

    def __contains__(self, name: object) -> bool:
        """True if the loader knows a type or class of this name."""
        return self._facts.look_up(questions.knows_torch_type, str(name))


class MlirLoader:
    """Tells what mlir.js supports. None means that the file is absent or was not understood."""

    def __init__(self, facts: FactTable) -> None:
        self._facts = facts

    @cached_property
    def directives(self) -> frozenset[str] | None:
        """The directives that the loader's parser of assembly formats accepts."""
        return self._facts.look_up(questions.mlir_directives)

    @cached_property
    def dialects(self) -> tuple[str, ...]:
        """The names in the loader's table of dialects."""
        return self._facts.look_up(questions.mlir_dialects)

    def lacks_dialect(self, dialect: str) -> bool:
        """True if the loader surely lacks the dialect, and so never reads its entries."""
        return "builtin" in self.dialects and dialect not in self.dialects

    def custom_directives(self, dialect: str) -> dict[str, SourceRange] | None:
        """Lists the names that ``custom<...>`` may have, and where the loader registers them."""
        by_dialect = self._facts.look_up(questions.mlir_custom_directives)
        return by_dialect.get(dialect, by_dialect[""])

    def renames(self, operator: str) -> bool:
        """True if the loader gives the operator another name before it looks for its dialect."""
        return operator in self._facts.look_up(questions.mlir_renamed_operators)

    def builds_type(self, constraint: str) -> bool:
        """True if an MLIR type constraint, such as `I32`, leaves only one type for Netron to use.

        The model's text then need not state the type.
        """
        if not self._facts.look_up(questions.overview).is_parsed:
            # MLIR's constraints that admit many types are named like `AnyTensor` and `FloatLike`.
            return not constraint.startswith("Any") and not constraint.endswith("Like")
        name = constraint.partition("<")[0]
        return self._facts.look_up(questions.mlir_dialect_mentions, "builtin", name)

    def has_code_for(self, operator: str) -> bool:
        """True if the dialect's class in mlir.js names the operator, and so may parse it without
        using its assembly format.
        """
        dialect = operator.partition(".")[0]
        return self._facts.look_up(questions.mlir_dialect_mentions, dialect, operator)
