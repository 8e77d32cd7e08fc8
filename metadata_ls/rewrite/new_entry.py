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
"""An entry, attribute, input or output as a dict, with today's keys and no `schema` wrapper."""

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
    """Returns the fewest keys with which the loader finds an entry of this name."""
    fields: Fields = {"name": name}
    if framework.has_modules:
        fields |= {"module": framework.lookup.home_module, "version": 1}
    if framework.lookup.text_versions:
        fields["version"] = framework.lookup.text_versions[-1]
    return fields | language_of(framework).required_fields()


def entry_text(file: MetadataFile, fields: Fields, layout: Layout) -> str:
    """Returns an entry's JSON text in the file's layout, from its `{` and without indentation."""
    fields = as_spelt_in(file, fields)
    if len(fields) > 1 and takes_wrapper(file):
        inner = dict(fields)
        fields = {"name": inner.pop("name"), WRAPPER: inner}
    return lay_out(to_token(fields), layout, 1, in_list=True)


def as_spelt_in(file: MetadataFile, fields: Fields) -> Fields:
    """Renames the keys that an old loader beside the file reads under another name."""
    if not file.loaders.may_be_old:
        return fields
    return {file.loader.spelling(key): value for key, value in fields.items()}


def takes_wrapper(file: MetadataFile) -> bool:
    """True if a new entry needs the old `schema` wrapper, to suit the loader or the file."""
    loader = file.loader
    if file.wrapped and not file.flat_count:
        return not loader.is_present or loader.reads_wrapper is not Evidence.UNREAD
    return loader.needs_wrapper
