"""New entries, spelt and laid out for the file that they go into."""

from typing import Any

from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.keys import WRAPPER
from metadata_ls.netron.loader import Evidence
from metadata_ls.rewrite.layout import Layout
from metadata_ls.rewrite.spacing import lay_out
from metadata_ls.syntax.values import to_token

Fields = dict[str, Any]


def skeleton(framework: Framework, name: str) -> Fields:
    """The least that the loader needs to find an entry."""
    fields: Fields = {"name": name}
    if framework.has_modules:
        fields |= {"module": framework.home_module, "version": 1}
    if framework.text_versions:
        fields["version"] = framework.text_versions[-1]
    if framework.has_graphs:
        fields["graph"] = {"input": [], "blocks": [], "output": []}
    return fields


def entry_text(file: MetadataFile, fields: Fields, layout: Layout) -> str:
    """From today's flat fields. It starts at its `{`."""
    if file.loaders.may_be_old:
        fields = {file.loader.spelling(key): value for key, value in fields.items()}
    if len(fields) > 1 and _takes_wrapper(file):
        inner = dict(fields)
        fields = {"name": inner.pop("name"), WRAPPER: inner}
    return lay_out(to_token(fields), layout, 1, in_list=True)


def _takes_wrapper(file: MetadataFile) -> bool:
    """As the loader beside the file wants it; failing that, as the other entries have it."""
    loader = file.loader
    if file.wrapped and not file.flat_count:
        return not loader.is_present or loader.reads_wrapper is not Evidence.UNREAD
    return loader.needs_wrapper
