"""Provides hover and Find References for the node names, types and tensors in a GGUF file."""

from metadata_ls.ide.cursor import Cursor, Spot
from metadata_ls.ide.markup import Markup, paragraphs
from metadata_ls.ide.sites import Site, operator_site
from metadata_ls.netron.languages.gguf import REPEATED_SECTION, GraphNode, Word, graph_nodes
from metadata_ls.netron.loader.wiring import Wiring
from metadata_ls.text.display import counted

_ROOM_FOR_A_LIST = 160
_ROOM_FOR_ALL_NODES = 800


def node_at(cursor: Cursor) -> GraphNode | None:
    """Returns the GGUF graph node whose JSON object contains the cursor, or None."""
    nodes = graph_nodes(cursor.body)
    return next((node for node in nodes if cursor.parent_path[: len(node.path)] == node.path), None)


def word_at(cursor: Cursor) -> Word | None:
    if not cursor.text or not (node := node_at(cursor)):
        return None
    if cursor.parent_path == (*node.path, "tensors"):
        return Word("tensors", cursor.text)
    is_own_value = cursor.parent_path == node.path and cursor.spot is Spot.VALUE
    return (
        Word(cursor.key, cursor.text) if is_own_value and cursor.key in ("name", "type") else None
    )


def uses(cursor: Cursor, word: Word) -> list[Site]:
    """Finds all uses of a node name, tensor name or node type in the file's architectures.

    Node names and tensor names are searched together, since a node's name is also a tensor prefix.
    """
    file, keys = cursor.file, ["type"] if word.key == "type" else ["name", "tensors"]
    words = [Word(key, word.text) for key in keys]
    users = {user for wanted in words for user in file.by("graph word")[wanted]}
    return [
        operator_site(file, user, path)
        for user in sorted(users, key=lambda user: user.entry.index)
        for node in graph_nodes(file.body(user))
        for path, used in node.words()
        if used in words
    ]


def describe_architecture(cursor: Cursor, markup: Markup) -> str:
    body, sections = cursor.body, dict[str, list[str]]()
    for node in graph_nodes(body):
        title = f"{node.part} {node.section}".strip().capitalize()
        sections.setdefault(title, []).append(node.name)
    family = body.text("family")
    kind = f"architecture of the family {markup.code(family[:60])}" if family else "architecture"
    room = _ROOM_FOR_ALL_NODES // max(len(sections), 2)
    lines = [
        f"{markup.strong(title)} {_listed(names, markup, room)}"
        for title, names in sections.items()
    ]
    heading = f"{markup.strong(markup.code(body.text('name')[:100]))} · {kind}"
    return paragraphs([heading, *(lines or ["It has no nodes, so Netron draws only weights."])])


def describe_word(cursor: Cursor, word: Word, markup: Markup) -> str:
    node, wiring = node_at(cursor), cursor.file.loader.wiring
    assert node
    title = markup.strong(markup.code(word.text[:100]))
    if word.key == "tensors":
        heading = f"{title} · tensor prefix"
        effect = f"Tensors that start so go to the node {markup.code(node.name[:100])}."
        if "{N}" in word.text:
            effect += f" {markup.code('{N}')} stands for any number."
    elif word.key == "type":
        heading = f"{title} · node type"
        effect = f"It is the node's title. {_shown_attributes(node, wiring, markup)}"
    else:
        facts = [node.text("type"), node.text("category")]
        heading = " · ".join([title, *(markup.text(fact[:60]) for fact in facts if fact)])
        effect = _node_effect(node, wiring, markup)
    others = [
        user.name for user in cursor.file.by("graph word")[word] if user is not cursor.operator
    ]
    also = "No other architecture has it."
    if others:
        count = counted(len(others), "other architecture")
        also = f"{markup.strong(f'Also in {count}')} {_listed(others, markup)}"
    return paragraphs([heading, effect, also])


def _node_effect(node: GraphNode, wiring: Wiring, markup: Markup) -> str:
    prefixes = _listed(list(dict.fromkeys([node.name, *node.tensors])), markup)
    sentences = [f"Drawn where the model has tensors that start with {prefixes}."]
    if node.section != REPEATED_SECTION:
        if not node.text("type"):
            sentences.append("Without a type, it is a grey node of weights, with no connections.")
    elif node.name in wiring.connected:
        sentences.append("The loader knows this name, and connects the node by it in each layer.")
    elif node.name not in wiring.routed:
        sentences.append("The loader does not know this name, so the node has no connections.")
    return " ".join([*sentences, _shown_attributes(node, wiring, markup)])


def _shown_attributes(node: GraphNode, wiring: Wiring, markup: Markup) -> str:
    own = node.fields.get("attributes")
    if isinstance(own, list):
        names = [str(attribute.get("name")) for attribute in own if isinstance(attribute, dict)]
    else:
        names = list(wiring.attributes.get(node.text("type"), ()))
    if not names:
        return "The node has no attributes."
    return f"The node gets {_listed(names, markup)} from the model's metadata."


def _listed(names: list[str], markup: Markup, room: int = _ROOM_FOR_A_LIST) -> str:
    """Lists as many names as fit in `room` characters, and counts the rest."""
    fitting = []
    for name in names:
        room -= len(name) + len(", ")
        if room < 0:
            break
        fitting.append(markup.code(name))
    rest = len(names) - len(fitting)
    return ", ".join(fitting) + (f" and {rest:,} more" if rest else "")
