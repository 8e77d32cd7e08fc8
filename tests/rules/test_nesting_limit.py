"""Tests that a signature, MLIR format or MLIR type with too many nested brackets is refused."""

import pytest

from metadata_ls.embedded.reading import MAX_DEPTH
from tests.embedded.samples import addf, with_type
from tests.support import parse, reports


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 20_000])
@pytest.mark.parametrize(
    ("framework", "nested"),
    [
        ("pytorch", lambda n: {"name": f"a::f({'(' * n}int{')' * n} x) -> ()"}),
        ("mlir", lambda n: addf("$lhs", "(" * n + "$lhs^" + ")?" * n)),
        ("mlir", lambda n: addf("$lhs", "type(" * n + "$lhs" + ")" * n)),
        ("mlir", lambda n: with_type("operands", "A<" * n + "B" + ">" * n)),
    ],
)
def test_a_string_that_is_nested_too_deeply_is_refused(framework, nested, depth):
    [report] = reports(parse([nested(depth)], framework))
    assert report.code == "limit-exceeded"
    assert f"more than {MAX_DEPTH} deep" in report.message
