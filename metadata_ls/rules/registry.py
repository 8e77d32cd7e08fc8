"""Every rule, and every check that reports them."""

from metadata_ls.checker.rule import EntryCheck, FileCheck, Rulebook, Subject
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
    siblings,
)
from metadata_ls.rules.gguf import nodes as gguf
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
    format_invariants,
    member_names,
    mlir_strings,
    spelling,
)
from metadata_ls.rules.pytorch import namespaces as pytorch_namespaces
from metadata_ls.rules.pytorch import signatures as pytorch
from metadata_ls.rules.shared import general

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
        gguf.SHADOWED_NODE,
        gguf.MISSPELT_NODE,
        gguf.WHOLE_TENSOR_NAME,
        gguf.MISSPELT_FAMILY,
        pytorch.BAD_SIGNATURE,
        pytorch.REPEATED_ARGUMENT,
        pytorch_namespaces.MISSPELT_NAMESPACE,
        assembly_formats.BAD_ASSEMBLY_FORMAT,
        assembly_formats.UNREGISTERED_DIRECTIVE,
        format_invariants.FORMAT_INVARIANT,
        format_invariants.UNREGISTERED_DIALECT,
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
    gguf.check_nodes,
    gguf.check_prefixes,
)

# Entry checks that find nothing without an attribute, input or output, which half of mlir lacks.
MEMBER_CHECKS: tuple[EntryCheck, ...] = (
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

# Entry checks for the languages inside strings, each of which only one kind of file has.
SIGNATURE_CHECKS: tuple[EntryCheck, ...] = (pytorch.check_signature,)
MLIR_CHECKS: tuple[EntryCheck, ...] = (mlir_strings.check_mlir_strings,)

FILE_CHECKS: tuple[FileCheck, ...] = (
    json_syntax.check_encoding,
    json_syntax.check_brackets,
    legacy_layout.check_layout,
    missing_wrapper.check_wrappers,
    duplicates.check_operators,
    duplicates.check_identifiers,
    siblings.check_categories,
    declarations.check_operator_names,
    loaders.check_understood,
    gguf.check_spelling,
    gguf.check_families,
    pytorch_namespaces.check_namespaces,
)


def _entry_checks(subject: Subject) -> tuple[EntryCheck, ...]:
    checks = ENTRY_CHECKS
    if subject.attributes or subject.slots:
        checks += MEMBER_CHECKS
    if subject.framework.has_signatures:
        checks += SIGNATURE_CHECKS
    if subject.framework.constraint_types:
        checks += MLIR_CHECKS
    return checks


RULEBOOK = Rulebook(json_syntax.check_text, _entry_checks, legacy_layout.defer_errors, FILE_CHECKS)
