"""Builds the example files that the manual shows for the GGUF rules."""


def architecture(*nodes: str) -> str:
    """Returns a file with one architecture, whose blocks have the given keys."""
    lines = ",\n".join(f"        {{ {node} }}" for node in nodes)
    graph = f'    "graph": {{\n      "blocks": [\n{lines}\n      ]\n    }}'
    return f'[\n  {{\n    "name": "tiny",\n{graph}\n  }}\n]'
