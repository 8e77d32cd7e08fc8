"""Groups the entries that are versions or overloads of one operator into a family."""

from collections.abc import Hashable

from metadata_ls.netron.equivalence.names import torchscript_name
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.operator import Operator


def family_of(framework: Framework, operator: Operator) -> Hashable | None:
    """Returns a value that is equal for all versions or overloads of one operator, such as
    `aten::add.Tensor` and `aten::add.Scalar`. Returns None if the operator can have neither.
    """
    if framework.is_versioned and operator.name:
        return operator.name, operator.module
    parts = torchscript_name(operator.name)
    return (parts.namespace, parts.short) if parts else None
