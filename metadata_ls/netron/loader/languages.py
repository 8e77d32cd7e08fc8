"""Tells which signature and assembly format syntax the PyTorch and MLIR loaders support."""

from functools import cached_property

from metadata_ls.netron.loader.fact_table import FactTable
from metadata_ls.netron.loader.facts import SourceRange
from metadata_ls.netron.loader.reading import questions


class TorchLoader:
    """Tells what Netron's pytorch.js, and the signature parser in its python.js, support."""

    def __init__(self, facts: FactTable) -> None:
        self._facts = facts

    @property
    def parses_signatures(self) -> bool:
        """True if pytorch.js reads an operator's arguments from a signature in the entry's `name`.

        Before Netron 8 it read them from the entry's `inputs` instead.
        """
        return self._facts.look_up(questions.parses_signatures)

    def __contains__(self, name: object) -> bool:
        """True if Netron accepts this type or class name, such as `SymInt`, in a signature."""
        return self._facts.look_up(questions.knows_torch_type, str(name))


class MlirLoader:
    """Tells which dialects and assembly format directives Netron's mlir.js supports.

    A result of None means that mlir.js is absent, or that we could not analyse it.
    """

    BASIC_QUESTIONS = (
        questions.mlir_directives,
        questions.mlir_dialects,
        questions.mlir_custom_directives,
        questions.mlir_renamed_operators,
        questions.mlir_operators_with_code,
    )
    """What the check of nearly any MLIR file needs to know about mlir.js."""

    def __init__(self, facts: FactTable) -> None:
        self._facts = facts

    @cached_property
    def directives(self) -> frozenset[str] | None:
        """The keywords, such as `attr-dict`, that mlir.js accepts in an assembly format."""
        return self._facts.look_up(questions.mlir_directives)

    @cached_property
    def dialects(self) -> tuple[str, ...]:
        """The names of the MLIR dialects that mlir.js supports, such as `arith`."""
        return self._facts.look_up(questions.mlir_dialects)

    @cached_property
    def _dialect_set(self) -> frozenset[str]:
        return frozenset(self.dialects)

    def lacks_dialect(self, dialect: str) -> bool:
        """True if mlir.js does not support the dialect, and so never reads the dialect's entries.

        If we did not even find `builtin`, we misread the list of dialects, and the answer is False.
        """
        return dialect not in self._dialect_set and "builtin" in self._dialect_set

    def custom_directives(self, dialect: str) -> dict[str, SourceRange] | None:
        """Maps each name that a dialect's assembly formats may use in ``custom<Name>`` to the place
        where mlir.js registers that name.
        """
        by_dialect = self._facts.look_up(questions.mlir_custom_directives)
        return by_dialect.get(dialect, by_dialect[""])

    def renames(self, operator: str) -> bool:
        """True if mlir.js replaces this operator name by another before it looks the operator up,
        as it replaces `amx.tile_load` by `x86.amx.tile_load`.
        """
        return operator in self._facts.look_up(questions.mlir_renamed_operators)

    def builds_type(self, constraint: str) -> bool:
        """True if an MLIR type constraint allows exactly one type, as `I32` does.

        Netron can then work out a result's type, so the assembly format need not include it.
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
        return operator in self._facts.look_up(questions.mlir_operators_with_code)
