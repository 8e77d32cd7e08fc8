"""Completes the nodes of a GGUF architecture, from what the file's other architectures have."""

from collections import Counter
from collections.abc import Iterable

from metadata_ls.changes.pairing import without_name
from metadata_ls.ide.cursor import Cursor
from metadata_ls.ide.languages.gguf.words import node_at
from metadata_ls.ide.proposals.insertion import own_indent
from metadata_ls.ide.proposals.rendering import CARET, ItemKind, Proposal, selected
from metadata_ls.netron.keys import shape_at
from metadata_ls.netron.languages.gguf import FAMILIES, PARTS, SECTIONS, GraphNode, graph_nodes
from metadata_ls.rewrite.layout import Layout, detect_layout
from metadata_ls.rewrite.new_entry import entry_text
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.tree import Kind
from metadata_ls.syntax.values import is_finite, to_token
from metadata_ls.text.display import counted, shortened
from metadata_ls.text.positions import LINE_END, Span
from metadata_ls.text.spelling import letters

_MOST_FORMS_OF_A_NODE = 3
_MOST_ARCHITECTURES = 25
_LONGEST_DIFFERENCE = 40


def is_in_section(cursor: Cursor) -> bool:
    path = cursor.parent_path
    return len(path) > 1 and path[-1] in SECTIONS and shape_at(path) == "block"


def architectures(cursor: Cursor, typed: str, layout: Layout) -> list[Proposal]:
    """Proposes copies of the existing architectures that match the typed text, as new entries.

    Most new model architectures differ only a little from an existing one.
    """
    file, wanted = cursor.file, letters(typed)
    models = [model for model in file.all_operators if model.name and wanted in letters(model.name)]
    models.sort(key=lambda model: not letters(model.name).startswith(wanted))
    items = []
    for model in models[:_MOST_ARCHITECTURES]:
        body = file.body(model)
        if not model.entry.broken and is_finite(body.fields) and graph_nodes(body):
            text = entry_text(file, {"name": ""} | without_name(body.fields), layout)
            name = selected(to_token(f"{model.name}-new")[1:-1])
            text = text.replace('""', f'"{name}"', 1)
            items.append(
                Proposal(model.name, ItemKind.OPERATOR, text, "a new architecture like it")
            )
    return items


def whole_nodes(cursor: Cursor, layout: Layout, level: int) -> list[Proposal]:
    """Proposes nodes that other architectures have and this one lacks, the most used first."""
    *_, holder, section = cursor.parent_path
    taken = _taken(cursor, holder if holder in PARTS else "")
    forms: dict[str, list[GraphNode]] = {}
    for node in _all_nodes(cursor):
        if node.section == section and node.name and taken.isdisjoint([node.name, *node.tensors]):
            forms.setdefault(repr(node.fields), []).append(node)
    items: list[Proposal] = []
    offered: dict[str, list[GraphNode]] = {}
    for nodes in sorted(forms.values(), key=len, reverse=True):
        node = nodes[0]
        namesakes = offered.setdefault(node.name, [])
        if len(namesakes) < _MOST_FORMS_OF_A_NODE and is_finite(node.fields):
            label = f"{node.name} ({_difference(node, namesakes[0])})" if namesakes else node.name
            if any(item.label == label for item in items):
                continue
            namesakes.append(node)
            text = lay_out(to_token(node.fields), layout, level, in_list=True)
            detail = f"{node.text('type')} {_usage(len(nodes))}".strip()
            whole = shortened(to_token(node.fields), 400)
            items.append(Proposal(label, ItemKind.MEMBER, text, detail, whole))
    empty = lay_out('{"name": ""}', layout, level, in_list=True).replace('""', f'"{CARET}"')
    return [*items, Proposal("new node", ItemKind.SKELETON, empty, "empty", leads_on=True)]


def _difference(node: GraphNode, usual: GraphNode) -> str:
    """Says how a node differs from the commonest node of that name, as in "without category".

    The words go into the completion's label, to tell variants of a node apart.
    """
    if node.text("type") != usual.text("type"):
        return node.text("type") or "no type"
    if added := [tensor for tensor in node.tensors if tensor not in (node.name, *usual.tensors)]:
        return f"with {shortened(', '.join(added), _LONGEST_DIFFERENCE)}"
    if dropped := [tensor for tensor in usual.tensors if tensor not in (node.name, *node.tensors)]:
        return f"without {shortened(', '.join(dropped), _LONGEST_DIFFERENCE)}"
    for key in usual.fields | node.fields:
        if key not in node.fields:
            return f"without {key}"
        if node.fields[key] != usual.fields.get(key):
            return shortened(f"{key}: {to_token(node.fields[key])}", _LONGEST_DIFFERENCE)
    return "keys in another order"


def families(cursor: Cursor) -> list[Proposal]:
    """Proposes values for an architecture's `family`, such as "decoder".

    Those that this file uses come first, the commonest on top, and then the others Netron knows.
    """
    file = cursor.file
    others = (operator for operator in file.all_operators if operator is not cursor.operator)
    uses = Counter(file.body(operator).text("family") for operator in others)
    names = dict.fromkeys([*(name for name, _ in uses.most_common() if name), *FAMILIES])
    return [
        Proposal(name, ItemKind.VALUE, to_token(name), _usage(uses[name]) if uses[name] else "")
        for name in names
    ]


def in_node(cursor: Cursor) -> list[Proposal] | None:
    """Proposes values for a GGUF node's `name`, `type` or `tensors`. Returns None elsewhere."""
    if not (node := node_at(cursor)):
        return None
    if cursor.parent_path == (*node.path, "tensors"):
        return _tensors(cursor, node)
    if cursor.is_value_of("name", "block"):
        return _names(cursor, node)
    return _types(cursor, node) if cursor.is_value_of("type", "block") else None


def _names(cursor: Cursor, node: GraphNode) -> list[Proposal]:
    """Proposes names for a GGUF node.

    If the node has no `type` yet, each item also inserts the type and category that nodes of that
    name usually have.
    """
    taken = _taken(cursor, node.part, node) | set(node.tensors)
    by_name: dict[str, list[GraphNode]] = {}
    for other in _all_nodes(cursor):
        if other.section == node.section and other.name and other.name not in taken:
            by_name.setdefault(other.name, []).append(other)
    items = []
    for name, namesakes in sorted(by_name.items(), key=lambda item: -len(item[1])):
        type_name = node.text("type") or _commonest(other.text("type") for other in namesakes)
        usual = {"type": type_name, "category": _category(namesakes, type_name)}
        text = _followed_by(cursor, name, {} if "type" in node.fields else usual)
        items.append(Proposal(name, ItemKind.MEMBER, text, _usage(len(namesakes))))
    return items


def _types(cursor: Cursor, node: GraphNode) -> list[Proposal]:
    """Proposes values for a GGUF node's `type`, each of which also sets the usual `category`.

    The types that nodes of the same name have in other architectures come first.
    """
    others = _all_nodes(cursor)
    users: dict[str, list[GraphNode]] = {name: [] for name in cursor.file.loader.wiring.attributes}
    for other in others:
        users.setdefault(other.text("type"), []).append(other)
    users.pop("", None)
    of_namesakes = Counter(other.text("type") for other in others if other.name == node.name)
    written, buffer = category_after_type(cursor), cursor.file.document.buffer
    items = []
    for name in sorted(users, key=lambda name: (-of_namesakes[name], -len(users[name]), name)):
        category = _category(users[name], name)
        text = _followed_by(cursor, name, {"category": category})
        if written:
            text += buffer.slice(cursor.span.end, written.start)
            text += to_token(category) if category else buffer.slice(*written)
        items.append(Proposal(name, ItemKind.TYPE, text, _usage(len(users[name]))))
    return items


def category_after_type(cursor: Cursor) -> Span | None:
    """Finds the value of a `category` that follows the node's `type` on the same line.

    Completing the type also updates this category. One edit replaces both values, because Neovim
    would misplace a second edit on the same line, and one edit cannot span lines.
    """
    pair = cursor.parent.pair("category") if cursor.parent and cursor.key == "type" else None
    if not pair or not pair.value or pair.value.kind is not Kind.STRING or cursor.segment.broken:
        return None
    span = pair.value.span.shifted(cursor.origin)
    if not cursor.token or span.start < cursor.span.end:
        return None
    between = cursor.file.document.buffer.slice(cursor.span.end, span.start)
    return None if LINE_END.search(between) else span


def _tensors(cursor: Cursor, node: GraphNode) -> list[Proposal]:
    """Proposes tensor names for a GGUF node, leaving out those that its neighbours claim.

    The tensors that nodes of the same name have in other architectures come first.
    """
    others = _all_nodes(cursor)
    uses = Counter(tensor for other in others for tensor in other.tensors)
    of_namesakes = Counter(
        tensor for other in others if other.name == node.name for tensor in other.tensors
    )
    free = uses.keys() - _taken(cursor, node.part, node) - (set(node.tensors) - {cursor.text})
    ranked = sorted(free, key=lambda name: (-of_namesakes[name], -uses[name], name))
    return [Proposal(name, ItemKind.VALUE, to_token(name), _usage(uses[name])) for name in ranked]


def usual_category(cursor: Cursor) -> str:
    """Returns the commonest category among all GGUF nodes with the same `type` as the cursor's."""
    node = node_at(cursor)
    return _category(_all_nodes(cursor), node.text("type")) if node else ""


def _all_nodes(cursor: Cursor) -> list[GraphNode]:
    """Lists the nodes of all architectures, except the node that is being typed."""
    file, path = cursor.file, cursor.parent_path
    return [
        node
        for operator in file.all_operators
        for node in graph_nodes(file.body(operator))
        if operator is not cursor.operator or path[: len(node.path)] != node.path
    ]


def _taken(cursor: Cursor, part: str | int, own: GraphNode | None = None) -> set[str]:
    """Returns the node names and tensor names that are in use in the cursor's architecture.

    Only the nodes in `part`, such as "encoder", count, and the node `own` is left out.
    """
    nodes = [node for node in graph_nodes(cursor.body) if node.part == part]
    others = [node for node in nodes if not own or node.path != own.path]
    return {word for node in others for word in (node.name, *node.tensors)}


def _category(nodes: list[GraphNode], type_name: str) -> str:
    return _commonest(node.text("category") for node in nodes if node.text("type") == type_name)


def _commonest(words: Iterable[str]) -> str:
    return next((word for word, _ in Counter(words).most_common(1)), "")


def _followed_by(cursor: Cursor, value: str, more: dict[str, str]) -> str:
    """Returns JSON for a value and further keys, such as `"attn", "type": "attention"`.

    A key of `more` is left out if the node has it already.
    """
    assert cursor.parent and cursor.pair
    indent = own_indent(cursor, cursor.pair.key.start)
    gap = " " if indent is None else detect_layout(cursor.file).newline + indent
    lacking = {key: text for key, text in more.items() if text and not cursor.parent.pair(key)}
    pairs = (f"{to_token(key)}: {to_token(text)}" for key, text in lacking.items())
    return f",{gap}".join([to_token(value), *pairs])


def _usage(count: int) -> str:
    return f"used {counted(count, 'time')} here" if count else "known to the loader"
