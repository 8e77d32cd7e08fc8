"""Fuzz the parsers of signatures, assembly formats and constraints.

pip install atheris . && python fuzz/embedded.py -max_total_time=600 -max_len=300
"""

import sys
from collections.abc import Callable

import atheris

with atheris.instrument_imports(include=["metadata_ls"]):
    from metadata_ls.embedded import common_shapes
    from metadata_ls.embedded.mlir.assembly_format import parse_format
    from metadata_ls.embedded.mlir.constraint import parse_constraint
    from metadata_ls.embedded.mlir.directives import DIRECTIVES
    from metadata_ls.embedded.mlir.format_invariants import breaches
    from metadata_ls.embedded.pytorch.signature import parse_signature
    from metadata_ls.embedded.reading import Reading, causes

# The fuzzer's bytes are typed into these, so that it starts from something like a real string.
SIGNATURE = (
    'aten::f.out(Tensor(a!)[] x, Dict(str, t)? d, int[2] k=1, str s="a", *,'
    " __torch__.torch.classes.rnn.CellParamsBase c, ...) -> (Tensor(a -> *) y, (int, t))"
)
FORMAT = (
    "$a `,` (`k` enum($b)^) : (`x`)? oilist(`p` `(` $c `)` | `q`)"
    ' custom<C>(ref(type($a)), "s") attr-dict `:` functional-type(operands, $r)'
)
CONSTRAINT = "DefaultValuedAttr<E{a|b; separator='|'}, [Of<['x', \"y\"]>, f(::m::n)]>"
MEMBERS = {
    "operands": {"a"},
    "attributes": {"b", "c"},
    "results": {"r"},
    "regions": set(),
    "successors": set(),
}


def check(text: str, parse: Callable[[str], Reading], is_common: bool) -> None:
    reading, done = parse(text), 0
    for token in sorted(reading.tokens, key=lambda token: token.span):
        assert done <= token.span.start <= token.span.end <= len(text)
        done = token.span.end
    assert not (is_common and reading.mistakes)
    mistakes = causes(text, parse)
    assert bool(mistakes) == bool(reading.mistakes)
    for mistake in mistakes:
        assert 0 <= mistake.span.start <= mistake.span.end <= len(text)
        assert not mistake.repair or 0 <= mistake.repair.start <= mistake.repair.end <= len(text)


def is_common_format(text: str) -> bool:
    is_common = common_shapes.is_common_format(text, MEMBERS, DIRECTIVES)
    assert not (is_common and breaches(text, MEMBERS))
    return is_common


def test_one_input(data: bytes) -> None:
    if len(data) < 3:
        return
    host = (SIGNATURE, FORMAT, CONSTRAINT)[data[0] % 3]
    text = host[: data[1]] + data[3:].decode(errors="replace") + host[data[1] + data[2] :]
    if host is SIGNATURE:
        check(text, parse_signature, common_shapes.is_common_signature(text))
    elif host is FORMAT:
        check(text, lambda text: parse_format(text, MEMBERS), is_common_format(text))
    else:
        check(text, parse_constraint, common_shapes.is_common_constraint(text))


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
