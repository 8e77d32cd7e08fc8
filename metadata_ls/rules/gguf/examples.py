"""Builds the example files that the manual shows for the GGUF rules."""


def architecture(*nodes: str) -> str:
    """Returns the text of a gguf-metadata.json with one architecture that has the given nodes.

    Each node is given as the JSON text between its braces.
    """
    lines = ",\n".join(f"        {{ {node} }}" for node in nodes)
    graph = f'    "graph": {{\n      "blocks": [\n{lines}\n      ]\n    }}'
    return f'[\n  {{\n    "name": "tiny",\n{graph}\n  }}\n]'
