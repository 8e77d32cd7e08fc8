"""Splits a PyTorch entry's name, such as `aten::add.Tensor(...)`, into its parts."""

from typing import NamedTuple


class SignatureName(NamedTuple):
    namespace: str
    operator: str
    overload: str

    @property
    def qualified(self) -> str:
        """The name that all overloads share, such as `aten::add`."""
        return f"{self.namespace}::{self.operator}"


def before_arguments(name: str) -> str:
    return name.partition("(")[0]


def is_signature(name: str) -> bool:
    """True if an entry's name is a TorchScript signature. Other entries describe classes."""
    return "::" in before_arguments(name)


def is_meant_as_signature(name: str) -> bool:
    """True if a PyTorch entry's name looks like a signature, even a mistyped or half-typed one.

    The other entries name Python classes, like `torch.nn.Linear`, and never have `:` or `(`.
    """
    return ":" in name or "(" in name


def signature_name(name: str) -> SignatureName | None:
    namespace, colons, rest = before_arguments(name).strip().partition("::")
    operator, _, overload = rest.partition(".")
    return SignatureName(namespace, operator, overload) if colons else None
