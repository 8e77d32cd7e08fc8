"""Defines each query about a loader's JavaScript and CSS, as a function with a cacheable result.

Each function takes the loader's `Sources` and plain arguments, and returns a plain value that
depends on nothing else. Results are cached on disk, and a function's return annotation tells the
cache how to rebuild the stored value.
"""

from metadata_ls.netron.frameworks.choices import Marker
from metadata_ls.netron.frameworks.schema_shape import LOADER
from metadata_ls.netron.loader.facts import (
    DeclaredOperator,
    DeclaredType,
    Evidence,
    Inference,
    Keys,
    Overview,
    SourceRange,
    StyledCategory,
)
from metadata_ls.netron.loader.reading import pytorch
from metadata_ls.netron.loader.reading.gguf import read_wiring
from metadata_ls.netron.loader.reading.operators import schema_operators
from metadata_ls.netron.loader.reading.script import parts
from metadata_ls.netron.loader.reading.sources import PYTHON_RUNTIME, Sources
from metadata_ls.netron.loader.reading.tables import listed_enums
from metadata_ls.netron.loader.wiring import TODAYS_WIRING, Wiring

# These functions describe a loader's JavaScript as a whole.


def inference(sources: Sources) -> Inference:
    return sources.inference


def overview(sources: Sources) -> Overview:
    script = sources.valid_script()
    statements = parts(script.root) if script else []
    return Overview(
        is_present=bool(sources.script() or sources.folder.viewer),
        is_parsed=script is not None,
        is_module=any(statement.type == "export_statement" for statement in statements),
        shows_metadata_source=bool(
            script and (b"-metadata.json" in script.data or script.mentions("Metadata"))
        ),
        problems=_problems(sources),
    )


def _problems(sources: Sources) -> dict[str, str]:
    framework, problems = sources.framework, {}
    schema_suffix = framework.script.schema.file_suffix if framework.script.schema else LOADER
    for suffix in (LOADER, schema_suffix):
        file_name, script = sources.name + suffix, sources.script(suffix)
        if not script:
            if reason := sources.folder.read_errors.get(file_name):
                problems[file_name] = reason
        elif not script.is_valid:
            problems[file_name] = "it is not valid JavaScript"
        elif suffix != LOADER and not sources.schema:
            problems[file_name] = "it lacks the declarations that we know"
        elif (
            suffix == LOADER and framework.script.reader_types and not sources.registered_operators
        ):
            problems[file_name] = "its table of operators is new to us"
    return problems


def mentions(sources: Sources, word: str) -> bool:
    script = sources.script()
    return bool(script and script.mentions(word))


def line_up_to(sources: Sources, source: SourceRange) -> tuple[int, str, int]:
    """Converts the byte range of a name in a JavaScript or CSS file to a position for the editor.

    Returns the line number, the line's text up to the end of the name, and the name's length.
    """
    data = sources.folder.content(source.file_name) or b""
    lines = data[: source.end].splitlines() or [b""]
    name = data[source.start : source.end].decode(errors="replace")
    return len(lines) - 1, lines[-1].decode("utf-8-sig", "replace"), len(name)


# These functions list the types, operators and categories that Netron's source declares.


def types(sources: Sources) -> dict[str, DeclaredType] | None:
    if sources.framework.script.enum_lists:
        script = sources.valid_script()
        return listed_enums(script) if script else None
    schema = sources.schema
    return schema.types if schema and schema.shape.resolves_types else None


def operators(sources: Sources) -> dict[str, tuple[DeclaredOperator, ...]] | None:
    found = None
    if sources.framework.script.reader_types and sources.valid_script():
        found = sources.registered_operators
    elif sources.schema:
        found = schema_operators(sources.schema, sources.valid_script())
    by_name: dict[str, dict[object, DeclaredOperator]] = {}
    for operator in found or ():
        by_name.setdefault(operator.name, {})[operator.version] = operator
    return {name: tuple(versions.values()) for name, versions in by_name.items()} or None


def categories(sources: Sources) -> dict[str, StyledCategory] | None:
    return sources.folder.categories


def wiring(sources: Sources) -> Wiring:
    script = sources.valid_script()
    return read_wiring(script) if script else TODAYS_WIRING


# These functions tell how a loader uses its metadata. The methods of the same names in `usage.py`
# explain them.


def script_reads(sources: Sources, keys: Keys) -> Evidence:
    """Tells whether a loader such as onnx.js reads the metadata key at a path such as
    `("inputs", "list")`. The caller must have checked that the script has no syntax error.
    """
    script = sources.script()
    if script and not script.may_read(keys[-1]):
        return Evidence.UNREAD
    return sources.usage.reads(keys) if sources.usage else Evidence.UNCLEAR


def viewer_reads(sources: Sources, keys: Keys) -> frozenset[Evidence]:
    """Tells, for view.js and view-sidebar.js, whether each reads the key at this path."""
    return frozenset(usage.reads(keys) for usage in sources.folder.viewer)


def falls_back_on(sources: Sources, old_key: str, new_key: str) -> bool:
    return bool(sources.usage and sources.usage.falls_back_on(old_key, new_key))


def reads_marker(sources: Sources, side: str, marker: Marker) -> Evidence:
    return sources.usage.reads_marker(side, marker) if sources.usage else Evidence.UNCLEAR


def gives_variadic_the_rest(sources: Sources, side: str, marker: Marker) -> bool:
    return bool(sources.usage and sources.usage.gives_variadic_the_rest(side, marker))


def needs_wrapper(sources: Sources) -> bool:
    return bool(sources.usage and sources.usage.needs_wrapper)


def keys_read_outside_wrapper(sources: Sources) -> set[str] | None:
    return sources.usage.keys_read_outside_wrapper if sources.usage else None


def throws_without_wrapper(sources: Sources) -> bool:
    return bool(sources.usage and sources.usage.throws_without_wrapper)


def looks_up_types(sources: Sources) -> bool:
    return bool(sources.usage and sources.usage.looks_up_types())


def operations_on(sources: Sources, key: str) -> set[str]:
    return sources.usage.operations_on(key) if sources.usage else set()


def converts(sources: Sources, type_name: str) -> bool:
    return bool(sources.usage and sources.usage.converts(type_name))


def accepted_types(sources: Sources) -> tuple[str, ...] | None:
    return sources.usage.accepted_types if sources.usage else None


# These functions tell which PyTorch signatures and MLIR assembly formats Netron can parse. Their
# callers in `loader/languages.py` explain them.


def parses_signatures(sources: Sources) -> bool:
    script = sources.script()
    return pytorch.parses_signatures(script) if script else True


def knows_torch_type(sources: Sources, name: str) -> bool:
    if "." in name:
        return mentions(sources, name)
    runtime = sources.folder.script(PYTHON_RUNTIME)
    return bool(runtime and pytorch.has_base_type(runtime, name))


def mlir_directives(sources: Sources) -> frozenset[str] | None:
    return sources.mlir.directives()


def mlir_dialects(sources: Sources) -> tuple[str, ...]:
    return tuple(sources.mlir.dialect_classes)


def mlir_custom_directives(sources: Sources) -> dict[str, dict[str, SourceRange] | None]:
    """Maps each dialect to its `custom<...>` directives. The key "" is for any other dialect."""
    dialects = ("", *sources.mlir.dialect_classes)
    return {dialect: sources.mlir.custom_directives(dialect) for dialect in dialects}


def mlir_renamed_operators(sources: Sources) -> frozenset[str]:
    return sources.mlir.renamed_operators()


def mlir_operators_with_code(sources: Sources) -> frozenset[str]:
    script = sources.mlir
    return frozenset().union(*map(script.operators_named_by, script.dialect_classes))


def mlir_dialect_mentions(sources: Sources, dialect: str, word: str) -> bool:
    return sources.mlir.dialect_mentions(dialect, word)
