"""Writes new entries with the key names and formatting of the file that they go into."""

from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.languages.table import language_of
from metadata_ls.netron.loader import Evidence
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token

Fields = dict[str, Any]
"""The keys and values of an entry, attribute, input or output, in the form Netron reads today."""

KEY_ORDER = (
    *("name", "module", "version", "identifier", "operator", "category", "description"),
    *("inputs", "operands", "outputs", "results", "attributes"),
)
"""New keys are written in this order. Keys that are not listed come last."""


def key_rank(key: str) -> int:
    return KEY_ORDER.index(key) if key in KEY_ORDER else len(KEY_ORDER)


def in_key_order(fields: Fields) -> Fields:
    return {key: fields[key] for key in sorted(fields, key=key_rank)}


def skeleton(framework: Framework, name: str) -> Fields:
    """Returns the smallest entry that Netron would find for an operator of this name."""
    fields: Fields = {"name": name}
    if framework.has_modules:
        fields |= {"module": framework.lookup.home_module, "version": 1}
    if framework.lookup.text_versions:
        fields["version"] = framework.lookup.text_versions[-1]
    return fields | language_of(framework).required_fields()


def entry_text(file: MetadataFile, fields: Fields, layout: Layout) -> str:
    """Returns a new entry as JSON text, formatted like the file. Its first line has no indent."""
    fields = as_spelt_in(file, fields)
    if len(fields) > 1 and takes_wrapper(file):
        inner = dict(fields)
        fields = {"name": inner.pop("name"), WRAPPER: inner}
    return lay_out(to_token(fields), layout, 1, in_list=True)


def as_spelt_in(file: MetadataFile, fields: Fields) -> Fields:
    """Gives keys their old names (`domain` for `module`) if the file belongs to an old Netron."""
    if not file.loaders.may_be_old:
        return fields
    return {file.loader.spelling(key): value for key, value in fields.items()}


def takes_wrapper(file: MetadataFile) -> bool:
    """True if a new entry must be written in the old form, `{"name": ..., "schema": {...}}`.

    That is so if Netron's loader script for the file needs that form. It is also so if all the
    file's entries have that form, unless the loader is known to ignore `schema`.
    """
    loader = file.loader
    if file.wrapped and not file.flat_count:
        return not loader.is_present or loader.reads_wrapper is not Evidence.UNREAD
    return loader.needs_wrapper
