"""Provides a small MLIR entry, and a small imitation of Netron's mlir.js, for tests."""

import copy

FORMAT = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
_ADDF = {
    "name": "arith.addf",
    "operands": [{"name": "lhs", "type": "FloatLike"}, {"name": "rhs", "type": "FloatLike"}],
    "results": [{"name": "result", "type": "FloatLike"}],
    "attributes": [{"name": "fastmath", "type": "OptionalAttr<Flags{none|fast}>"}],
    "traits": [{"type": "AllTypesMatch<['lhs', 'result']>"}],
    "assemblyFormat": FORMAT,
}

LOADER = """const _ = {};

_.AssemblyFormatParser = class {
    parseDirective() {
        this.accept('('); this.accept('type'); this.accept('custom'); this.accept('attr-dict');
        this.accept('shiny');
    }
};

_.DialectContext = class {
    constructor() {
        this._registry = new Map([
            ['builtin', _.Dialect], ['arith', _.ArithDialect], ['math', _.Dialect]
        ]);
    }
};

_.Dialect = class {
    constructor() {
        this.registerCustomDirective('Offsets', this.parseOffsets);
        // this.registerCustomDirective('Retired', this.parseRetired);
    }
    registerCustomDirective(name, parse) {
        this._directives.set(name, parse);
    }
};

_.ArithDialect = class extends _.Dialect {
    constructor() {
        super();
        this.registerCustomDirective('Rounding', this.parseRounding);
    }
    parseOperation(op) {
        return op === 'arith.select';
    }
};
"""


def addf(old="", new="", **fields):
    """Returns the entry for `arith.addf`, with `old` replaced by `new` in its assembly format, and
    with the given keys set.
    """
    assert old in FORMAT
    return copy.deepcopy(_ADDF) | {"assemblyFormat": FORMAT.replace(old, new, 1)} | fields


def with_type(list_name, constraint, position=0):
    entry = addf()
    entry[list_name][position]["type"] = constraint
    if constraint is None:
        del entry[list_name][position]["type"]
    return entry
