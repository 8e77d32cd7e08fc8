"""The tree of an entry in strict JSON, several times faster than the tolerant parser makes it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from metadata_ls.syntax.tree import Kind, Node, Pair
from metadata_ls.syntax.values import decode_plain

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\w.+-]++|\S')


@lru_cache(maxsize=32)
def plain_tree(text: str, start: int) -> Node:
    """Of a value that `decode_plain` accepts."""
    return _node(decode_plain(text, start)[0], _TOKEN.finditer(text, start))


def _node(value: Any, tokens: Iterator[re.Match[str]]) -> Node:
    """No key repeats, so the value tells what each token is."""
    start, end = next(tokens).span()
    if isinstance(value, dict):
        node = Node(Kind.OBJECT, start, end, value)
        for name, content in value.items():
            if node.pairs:
                node.commas.append(next(tokens).start())
            key, colon = _node(name, tokens), next(tokens).start()
            node.pairs.append(Pair(key, colon, _node(content, tokens)))
    elif isinstance(value, list):
        node = Node(Kind.ARRAY, start, end, value)
        for item in value:
            if node.items:
                node.commas.append(next(tokens).start())
            node.items.append(_node(item, tokens))
    else:
        return Node(Kind.STRING if isinstance(value, str) else Kind.LITERAL, start, end, value)
    node.end = next(tokens).end()
    return node
