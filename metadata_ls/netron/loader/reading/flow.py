"""Works out which part of a metadata entry a JavaScript expression in a loader may hold.

An expression is followed backwards, through variables, fields, parameters and results, to where
the script gets its metadata. A list and its items count as one value, and the order of statements
is ignored.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from metadata_ls.netron.keys import WRAPPER, all_keys, key_at
from metadata_ls.netron.loader.facts import Keys
from metadata_ls.netron.loader.reading.script import (
    CLASSES,
    FUNCTIONS,
    Script,
    ancestors,
    arguments,
    dotted,
    enclosing,
    field,
    find,
    kind,
    last_name,
    literal,
    name_of,
    parent,
    parts,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node


class _Step(NamedTuple):
    """One stage in tracing a JavaScript value back to its origin: the expression `node`, followed
    by the property accesses in `keys`. If `node` is None, the trace has reached a metadata entry.
    """

    node: Node | None
    keys: Keys = ()


class _Variable(NamedTuple):
    scope: Node
    name: str


# Maps each method by which Netron's loaders look up metadata to the part of an entry that it
# returns. `metadata.type(name)` returns a whole entry, and `metadata.input(...)` one of its inputs.
_LOOKUPS: dict[str, Keys] = {
    "type": (),
    "getSchema": (),
    "attribute": ("attributes",),
    "getAttributeSchema": ("attributes",),
    "input": ("inputs",),
    "getInputSchema": ("inputs",),
}
_RETURN_RECEIVER = {"at", "concat", "filter", "find", "get", "pop", "shift", "slice", "values"}
_RETURN_ARGUMENTS = {"assign", "call", "concat", "from", "structuredClone", "values", "Map", "Set"}
_STORE_ARGUMENT = {"add", "push", "set", "unshift"}
_SCOPES = {*FUNCTIONS, "for_in_statement", "for_statement", "program", "statement_block"}
_VARIABLES = {"identifier", "shorthand_property_identifier"}
_CONTAINERS = {"array", "await_expression", "spread_element"}
_MOST_KEYS = 4
_MOST_STEPS = 3000


class Flow:
    def __init__(self, script: Script, is_viewer: bool = False) -> None:
        """Set `is_viewer` if the script is Netron's view.js and not a loader. There the expression
        `node.type`, or in old releases `node.metadata`, holds a metadata entry.
        """
        self._script = script
        self._is_viewer = is_viewer
        self.forget()

    def forget(self) -> None:
        """Empties the caches of traced expressions, which take up to 10 MB for a large script."""
        self._steps: dict[Node, list[_Step]] = {}
        self._names: dict[tuple[Node, str], tuple[list[Node], bool]] = {}
        self._origins: dict[_Variable | Node, set[Keys]] = {}
        # Cache these lookups, since a large loader mentions one name thousands of times.
        self._identity = cache(self._find_identity)
        self._scope = cache(self._find_scope)
        self._given_to = cache(self._find_given_to)
        self._returned_by = cache(self._find_returned_by)
        self._calls_of = cache(self._find_calls_of)
        self._stored_in_field = cache(self._find_stored_in_field)

    def origins(self, node: Node | None) -> set[Keys]:
        """Finds the parts of a metadata entry that a JavaScript expression may hold, as paths of
        keys: `()` is the whole entry, and `("inputs", "name")` is the name of an input.

        The set is empty if the expression holds no metadata, or if its origin cannot be traced.
        """
        if not node:
            return set()
        if self._identity(node) not in self._origins:
            self._origins[self._identity(node)] = self._follow(node)
        return self._origins[self._identity(node)]

    def _follow(self, start: Node) -> set[Keys]:
        found: set[Keys] = set()
        waiting = [_Step(start)]
        seen, followed = set(waiting), set()
        for node, keys in waiting:
            if node is None:
                path = tuple(key for key in keys if key != WRAPPER and not key.isdigit())
                if not path or key_at(path):
                    found.add(path)
            elif len(seen) < _MOST_STEPS and (self._identity(node), keys) not in followed:
                followed.add((self._identity(node), keys))
                for step in self._back(node, keys):
                    if step not in seen and _is_plausible(step.keys):
                        seen.add(step)
                        waiting.append(step)
                        if len(seen) == _MOST_STEPS:
                            break
        return found

    def _find_identity(self, node: Node) -> _Variable | Node:
        """Returns one cache key for all mentions of a variable, so that it is traced only once."""
        return _Variable(self._scope(node), text(node)) if node.type in _VARIABLES else node

    def holders(self, key: str) -> Iterator[tuple[Node, Node]]:
        """Finds the JavaScript that reads a property called `key`. For each expression such as
        ``a.key``, it yields that expression and the object ``a``.
        """
        for name in self._script.occurrences(key):
            if name.type == "string_fragment":
                name = parent(name) or name
            if not (use := parent(name)):
                continue
            holders: list[Node | None] = []
            if use.type in ("member_expression", "subscript_expression"):
                if name.type != "identifier" and not _is_assigned(use):
                    holders = [field(use, "object")]
            elif name.type == "shorthand_property_identifier_pattern" or (
                use.type == "pair_pattern" and field(use, "key") == name
            ):
                holders = [next(node for node in ancestors(name) if node.type == "object_pattern")]
            elif name.type == "string" and text(field(use, "operator")) == "in":
                holders = [field(use, "right")]
            elif name.type == "string" and use.type == "arguments":
                callee = field(parent(use), "function")
                if "hasOwn" in dotted(callee):
                    holders = [parts(use)[0] if parts(use)[0] != name else field(callee, "object")]
            yield from ((use, holder) for holder in holders if holder)

    def keys_read_of(self, variable: Node) -> set[str]:
        uses = (parent(use) for use in self._uses(variable))
        return {last_name(use) for use in uses if kind(use) == "member_expression"}

    def is_passed_on(self, variable: Node) -> bool:
        """True if a JavaScript variable is passed on whole, as in ``f(entry)``, and not only used
        as in ``entry.name``. Other code may then read any of its properties.
        """
        return any(
            kind(parent(use)) != "member_expression"
            and not is_tested(use)
            and _declaring_scope(use) is None
            for use in self._uses(variable)
        )

    def copies(self, value: Node) -> list[Node]:
        """If the JavaScript expression is assigned to a variable, as in ``const x = value``, lists
        all uses of that variable.
        """
        owner = parent(value)
        if kind(owner) not in ("variable_declarator", "assignment_expression"):
            return []
        target = parts(owner)[0]
        return self._uses(target) if target.type == "identifier" else []

    def _back(self, node: Node, keys: Keys) -> Iterator[_Step]:
        """Traces a JavaScript value one step back, as from the variable ``x`` to the ``y`` in
        ``x = y``. The value is the expression `node`, followed by the property accesses in `keys`.
        """
        if node.type == "object":
            for part in parts(node):
                if part.type == "spread_element":
                    yield _Step(part, keys)
                elif keys and text(field(part, "key") or part).strip("'\"") == keys[0]:
                    yield _Step(field(part, "value") or part, keys[1:])
        elif node.type == "array" and keys and keys[0].isdigit():
            yield from (_Step(item, keys[1:]) for item in parts(node)[int(keys[0][:9]) :][:1])
        else:
            if node not in self._steps:
                self._steps[node] = list(self._sources(node))
            yield from (_Step(step.node, step.keys + keys) for step in self._steps[node])

    def _sources(self, node: Node) -> Iterator[_Step]:
        operator = text(field(node, "operator"))
        if node.type in _VARIABLES:
            yield from self._given_to(self._scope(node), text(node))
        elif node.type == "object_pattern":
            yield from self._bound_to(node)
        elif node.type == "member_expression":
            yield from self._member(node)
        elif node.type == "subscript_expression":
            key = literal(field(node, "index"))
            yield from _steps([field(node, "object")], (key,) if isinstance(key, str) else ())
        elif node.type in ("call_expression", "new_expression"):
            yield from self._result(node)
        elif node.type == "ternary_expression":
            yield from _steps([field(node, "consequence"), field(node, "alternative")])
        elif node.type in _CONTAINERS or operator in ("||", "??"):
            yield from _steps(parts(node))
        elif operator == "&&" or node.type in ("assignment_expression", "sequence_expression"):
            yield from _steps(parts(node)[-1:])

    def _member(self, node: Node) -> Iterator[_Step]:
        holder, key = field(node, "object"), last_name(node)
        if self._is_viewer and key in ("type", "metadata") and last_name(holder).endswith("node"):
            yield _Step(None)
        elif kind(holder) == "this":
            yield from self._stored_in_field(enclosing(node, CLASSES), key)
        else:
            yield from _steps([holder], (key,))

    def _find_stored_in_field(self, owner: Node | None, key: str) -> list[_Step]:
        """Lists the values that ``this.key`` may have within a class."""
        steps: list[_Step] = []
        for use in self._script.occurrences(key, owner):
            if (member := parent(use)) and member.type == "method_definition":
                steps += _results(member)
            elif member and dotted(member) == f"this.{key}":
                steps += _stored_in(member)
        return steps

    def _result(self, call: Node) -> Iterator[_Step]:
        callee = field(call, "function") or field(call, "constructor")
        name, given = last_name(callee), arguments(call)
        if dotted(callee) == "JSON.parse":
            if self._parses_metadata(call):
                yield _Step(None)
        elif name in _LOOKUPS and given and kind(callee) == "member_expression":
            yield _Step(None, _LOOKUPS[name])
        elif name in _RETURN_RECEIVER or name in _RETURN_ARGUMENTS:
            yield from _steps([field(callee, "object")] if name in _RETURN_RECEIVER else [])
            yield from _steps(given if name in _RETURN_ARGUMENTS else [])
        elif name in ("map", "flatMap", "then"):
            yield from (step for function in given for step in _results(function))
        elif call.type == "call_expression":
            yield from self._returned_by(name)

    def _find_returned_by(self, name: str) -> list[_Step]:
        steps: list[_Step] = []
        for use in self._script.occurrences(name):
            definition = parent(use)
            if definition and field(definition, "name") == use:
                steps += _results(field(definition, "value") or definition)
        return steps

    def _find_given_to(self, scope: Node, name: str) -> list[_Step]:
        uses = self._uses_in(scope, name)
        return [step for use in uses for step in (*self._bound_to(use), *_stored_in(use))]

    def _parses_metadata(self, call: Node) -> bool:
        """True if a ``JSON.parse`` call parses the metadata, and not a model that is JSON."""
        around = enclosing(call, CLASSES) or self._script.root
        if name_of(around) == "Metadata" or around.type == "program":
            return True
        function = enclosing(call, FUNCTIONS) or around
        return any(
            text(node)[:-1].endswith("-metadata.json") for node in find(function, "(string)")
        )

    def _uses(self, variable: Node) -> list[Node]:
        """Lists every use of a JavaScript variable, but not of namesakes in other scopes."""
        return self._uses_in(self._scope(variable), text(variable))

    def _uses_in(self, scope: Node, name: str) -> list[Node]:
        return [use for use in self._named(scope, name)[0] if self._scope(use) == scope]

    def _find_scope(self, variable: Node) -> Node:
        name = text(variable)
        scopes = (scope for scope in ancestors(variable) if scope.type in _SCOPES)
        return next((scope for scope in scopes if self._named(scope, name)[1]), self._script.root)

    def _named(self, scope: Node, name: str) -> tuple[list[Node], bool]:
        """Returns every identifier with this name inside a JavaScript function or block, and
        whether that function or block itself declares a variable of the name.
        """
        if (scope, name) not in self._names:
            found = self._script.occurrences(name, scope)
            uses = [node for node in found if node.type.removesuffix("_pattern") in _VARIABLES]
            self._names[scope, name] = uses, any(_declaring_scope(use) == scope for use in uses)
        return self._names[scope, name]

    def _bound_to(self, name: Node) -> Iterator[_Step]:
        """Yields the expressions that give a JavaScript variable its value: the ``y`` in
        ``const x = y`` or ``for (x of y)``, or for a parameter the arguments of all calls.
        """
        pattern, keys = _whole_pattern(name)
        if not (owner := parent(pattern)):
            return
        if owner.type == "variable_declarator" and field(owner, "name") == pattern:
            yield from _steps([field(owner, "value")], keys)
        elif field(owner, "left") == pattern and (keys or owner.type == "for_in_statement"):
            yield from _steps([field(owner, "right")], keys)
        elif owner.type == "formal_parameters" and (function := parent(owner)):
            yield from self._passed_to(function, parts(owner).index(pattern), keys)
        elif field(owner, "parameter") == pattern:
            yield from self._passed_to(owner, 0, keys)

    def _passed_to(self, function: Node, position: int, keys: Keys) -> Iterator[_Step]:
        if kind(parent(function)) == "arguments":
            receiver = field(field(parent(parent(function)), "function"), "object")
            yield from _steps([receiver] if position == 0 else [], keys)
            return
        name = name_of(function)
        if name == "constructor":
            name = name_of(enclosing(function, CLASSES))
            if name == "Metadata" and position == 0:
                yield _Step(None, keys)
        for given in self._calls_of(name):
            yield from _steps(given[position : position + 1], keys)

    def _find_calls_of(self, name: str) -> list[list[Node]]:
        """Lists the arguments of each call of a function, method or class with this name."""
        calls = []
        for use in self._script.occurrences(name):
            callee = parent(use) if use.type == "property_identifier" else use
            call = parent(callee)
            if callee in (field(call, "function"), field(call, "constructor")):
                calls.append(arguments(call))
        return calls


def is_tested(value: Node) -> bool:
    """True if this JavaScript value is only tested or compared, as in ``if (value && ...)``."""
    owner = parent(value)
    if kind(owner) in ("if_statement", "ternary_expression"):
        return field(owner, "condition") == value
    return text(field(owner, "operator")) in ("&&", "!", "typeof", "==", "===", "!=", "!==")


@lru_cache(maxsize=4096)
def _is_plausible(keys: Keys) -> bool:
    """True if a chain of JavaScript property accesses may lead into a metadata entry, so that it is
    worth tracing. One property that is not a metadata key is allowed, as `cache` is in
    ``x.cache.inputs``, since a loader may store an entry in an object of its own.
    """
    foreign = [key for key in keys if key not in all_keys() and not key.isdigit()]
    return len(keys) <= _MOST_KEYS and len(foreign) < 2


def _steps(nodes: list[Node] | list[Node | None], keys: Keys = ()) -> Iterator[_Step]:
    return (_Step(node, keys) for node in nodes if node)


def _is_assigned(target: Node) -> bool:
    return kind(parent(target)) == "assignment_expression" and parts(parent(target))[0] == target


def _stored_in(target: Node) -> Iterator[_Step]:
    """Yields the ``x`` of ``target = x``, ``target[key] = x``, ``target.push(x)`` and the like."""
    while (owner := parent(target)) and owner.type == "subscript_expression":
        if field(owner, "object") != target:
            return
        target = owner
    if kind(owner).endswith("assignment_expression") and field(owner, "left") == target:
        yield from _steps([field(owner, "right")])
    elif kind(owner) == "member_expression" and last_name(owner) in _STORE_ARGUMENT:
        yield from _steps(arguments(parent(owner))[-1:])


def _results(function: Node) -> Iterator[_Step]:
    if function.type not in FUNCTIONS or not (body := field(function, "body")):
        return
    if body.type != "statement_block":
        yield _Step(body)
    for statement in find(body, "(return_statement)"):
        if enclosing(statement, FUNCTIONS) == function:
            yield from _steps(parts(statement))


def _whole_pattern(name: Node) -> tuple[Node, Keys]:
    """Returns the JavaScript destructuring pattern that declares a name, and the keys that lead to
    the name. For ``x`` in ``const {a: {b: x}} = y``, the keys are ``("a", "b")``.
    """
    keys: Keys = (text(name),) if name.type == "shorthand_property_identifier_pattern" else ()
    while (owner := parent(name)) and owner.type.endswith("_pattern"):
        if field(owner, "right") == name:
            break  # The name is a default value, like `y` in `{x = y}`, and is not declared here.
        if owner.type == "pair_pattern":
            keys = (text(field(owner, "key")).strip("'\""), *keys)
        elif owner.type == "array_pattern":
            before = owner.children[: owner.children.index(name)] if name in owner.children else []
            keys = (str(sum(node.type == "," for node in before)), *keys)
        name = owner
    return name, keys


def _declaring_scope(name: Node) -> Node | None:
    pattern = _whole_pattern(name)[0]
    owner = parent(pattern)
    is_declared = (
        kind(owner) == "formal_parameters"
        or field(owner, "parameter") == pattern
        or (kind(owner) == "variable_declarator" and field(owner, "name") == pattern)
        or (kind(owner) == "for_in_statement" and field(owner, "left") == pattern)
    )
    return enclosing(pattern, _SCOPES) if is_declared else None
