"""Lists every rule, and the check functions that are run to find each rule's faults."""

from collections.abc import Iterable
from functools import wraps
from typing import NamedTuple

from metadata_ls.checker.rule import Context, EntryCheck, FileCheck, Finding, Rulebook
from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.mlir import FORMAT_KEY
from metadata_ls.netron.operator import SLOT_LISTS
from metadata_ls.rules.entry import (
    categories,
    conventions,
    declarations,
    keys,
    prose,
    references,
    structure,
    whitespace,
)
from metadata_ls.rules.file import (
    duplicates,
    json_syntax,
    legacy_layout,
    loaders,
    missing_wrapper,
    overlays,
    siblings,
)
from metadata_ls.rules.gguf import nodes
from metadata_ls.rules.gguf import spelling as gguf_spelling
from metadata_ls.rules.members import (
    defaults,
    idle_defaults,
    plain_data,
    required_attributes,
    slots,
    types,
)
from metadata_ls.rules.mlir import (
    assembly_formats,
    constraints,
    custom_directives,
    dialects,
    format_invariants,
    member_names,
    spelling,
)
from metadata_ls.rules.pytorch import namespaces, signatures
from metadata_ls.rules.shared import general
from metadata_ls.syntax.segment import Segment

RULES = {
    rule.name: rule
    for rule in (
        json_syntax.SYNTAX_ERROR,
        json_syntax.NOT_STRICT_JSON,
        json_syntax.TEXT_BEFORE_JSON,
        json_syntax.BYTE_ORDER_MARK,
        json_syntax.WRONG_ENCODING,
        json_syntax.EMPTY_FILE,
        json_syntax.MERGE_CONFLICT,
        general.LIMIT_EXCEEDED,
        legacy_layout.LEGACY_LAYOUT,
        missing_wrapper.MISSING_WRAPPER,
        keys.UNKNOWN_KEY,
        keys.DUPLICATE_KEY,
        general.WRONG_SHAPE,
        structure.MISSING_NAME,
        required_attributes.MISSING_ATTRIBUTE,
        duplicates.DUPLICATE_OPERATOR,
        duplicates.DUPLICATE_IDENTIFIER,
        duplicates.DUPLICATE_ATTRIBUTE,
        categories.UNKNOWN_CATEGORY,
        categories.CATEGORY_CASE,
        siblings.MISSING_CATEGORY,
        whitespace.STRAY_WHITESPACE,
        prose.PROSE_IN_NAME,
        types.UNKNOWN_TYPE,
        types.REJECTED_TYPE,
        types.TYPE_ALIAS,
        types.UNRESOLVED_TYPE,
        defaults.DEFAULT_TYPE_MISMATCH,
        defaults.BAD_ENUM_DEFAULT,
        idle_defaults.IDLE_DEFAULT,
        slots.IGNORED_MARKER,
        slots.SLOT_AFTER_VARIADIC,
        references.DANGLING_REFERENCE,
        references.UNREACHABLE_OPERATOR,
        declarations.MISSPELT_NAME,
        declarations.UNDECLARED_NAME,
        declarations.READER_TYPE_MISMATCH,
        declarations.WRONG_NUMBER,
        conventions.EMPTY_LIST,
        conventions.NUMBERED_NAME,
        loaders.LOADER_NOT_UNDERSTOOD,
        overlays.MISSING_BASE,
        overlays.IDLE_OVERRIDE,
        nodes.SHADOWED_NODE,
        gguf_spelling.MISSPELT_NODE,
        nodes.WHOLE_TENSOR_NAME,
        gguf_spelling.MISSPELT_FAMILY,
        signatures.BAD_SIGNATURE,
        signatures.REPEATED_ARGUMENT,
        namespaces.MISSPELT_NAMESPACE,
        assembly_formats.BAD_ASSEMBLY_FORMAT,
        custom_directives.UNREGISTERED_DIRECTIVE,
        format_invariants.FORMAT_INVARIANT,
        dialects.UNREGISTERED_DIALECT,
        member_names.UNDECLARED_MEMBER,
        constraints.BAD_CONSTRAINT,
        spelling.MISSPELT_CONSTRAINT,
    )
}
RULE_NAMES = frozenset(RULES)

ENTRY_CHECKS: tuple[EntryCheck, ...] = (
    structure.check_structure,
    structure.check_framework_shapes,
    keys.check_unread_keys,
    keys.check_spellings,
    keys.check_repeated_keys,
    whitespace.check_whitespace,
    prose.check_operator_name,
    categories.check_categories,
    conventions.check_empty_lists,
    references.check_reachable,
    declarations.check_number,
    required_attributes.check_required_attributes,
    duplicates.check_attributes,
    prose.check_members,
    types.check_types,
    plain_data.check_plain_data,
    defaults.check_defaults,
    idle_defaults.check_idle_defaults,
    slots.check_slots,
    conventions.check_numbered_names,
    references.check_references,
    declarations.check_attribute_names,
    declarations.check_reader_types,
)

FILE_CHECKS: tuple[FileCheck, ...] = (
    json_syntax.check_encoding,
    json_syntax.check_brackets,
    legacy_layout.check_layout,
    missing_wrapper.check_wrappers,
    duplicates.check_operators,
    duplicates.check_identifiers,
    siblings.check_categories,
    declarations.check_operator_names,
    overlays.check_base,
    overlays.check_overrides,
    loaders.check_understood,
)


class LanguageChecks(NamedTuple):
    """The checks that run only on one kind of metadata file: GGUF, MLIR or PyTorch."""

    of_entry: tuple[EntryCheck, ...] = ()
    of_file: tuple[FileCheck, ...] = ()


LANGUAGE_CHECKS = {
    LanguageName.PLAIN: LanguageChecks(),
    LanguageName.GGUF: LanguageChecks(
        (nodes.check_nodes, nodes.check_prefixes),
        (gguf_spelling.check_spelling, gguf_spelling.check_families),
    ),
    LanguageName.MLIR: LanguageChecks(
        (
            assembly_formats.check_assembly_format,
            custom_directives.check_custom_directives,
            constraints.check_constraints,
            member_names.check_traits,
            spelling.check_spelling,
            dialects.check_dialect,
        )
    ),
    LanguageName.PYTORCH: LanguageChecks(
        (signatures.check_signature,), (namespaces.check_namespaces,)
    ),
}


_PARAMETERS = frozenset(("attributes", "inputs"))
_SLOTS = frozenset(SLOT_LISTS)
_FORMAT = frozenset((FORMAT_KEY,))

# To save time, a check that is listed here is skipped for an entry that has none of the given keys,
# such as `inputs`. A test confirms that this loses no finding. Unlisted checks run on every entry.
NEEDED_KEYS: dict[EntryCheck, frozenset[str]] = {
    duplicates.check_attributes: _PARAMETERS,
    prose.check_members: _PARAMETERS | _SLOTS,
    types.check_types: _PARAMETERS,
    plain_data.check_plain_data: _PARAMETERS,
    defaults.check_defaults: _PARAMETERS,
    idle_defaults.check_idle_defaults: _PARAMETERS,
    slots.check_slots: _SLOTS,
    conventions.check_numbered_names: _SLOTS,
    references.check_references: _SLOTS,
    declarations.check_attribute_names: _PARAMETERS,
    declarations.check_reader_types: _PARAMETERS,
    assembly_formats.check_assembly_format: _FORMAT,
    custom_directives.check_custom_directives: _FORMAT,
    dialects.check_dialect: _FORMAT,
    member_names.check_traits: frozenset(("traits",)),
}


def _entry_checks(framework: Framework) -> tuple[EntryCheck, ...]:
    return ENTRY_CHECKS + LANGUAGE_CHECKS[framework.language].of_entry


def _only_in(language: LanguageName, check: FileCheck) -> FileCheck:
    """Wraps a check so that it runs only on one kind of metadata file, such as GGUF's."""

    @wraps(check)
    def restricted(context: Context) -> Iterable[tuple[Segment, Finding]]:
        return check(context) if context.file.framework.language is language else ()

    return restricted


_LANGUAGE_FILE_CHECKS = tuple(
    _only_in(language, check)
    for language, checks in LANGUAGE_CHECKS.items()
    for check in checks.of_file
)
RULEBOOK = Rulebook(
    json_syntax.check_text,
    _entry_checks,
    NEEDED_KEYS,
    legacy_layout.defer_errors,
    FILE_CHECKS + _LANGUAGE_FILE_CHECKS,
)
