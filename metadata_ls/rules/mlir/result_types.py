"""Works out whether Netron can find a type for each result of an MLIR operator, or will throw."""

from metadata_ls.checker.rule import Subject
from metadata_ls.embedded.mlir.format_outline import outline_of
from metadata_ls.netron.languages.mlir import FORMAT_KEY
from metadata_ls.text.display import shown

INFERRING_TRAITS = (
    *("SameOperandsAndResultType", "AllTypesMatch"),
    *("TypesMatchWith", "FirstAttrDerivedResultType"),
)


def failure_of_untyped_result(subject: Subject) -> str:
    """Returns a message about the first MLIR result whose type Netron cannot infer, or else ""."""
    body = subject.body
    text = body.text(FORMAT_KEY)
    if not text or any(trait.type.startswith(INFERRING_TRAITS) for trait in body.members("traits")):
        return ""
    outline = outline_of(text)
    typed = {element.text for element in outline.types}
    if "results" in typed or not outline.directives.isdisjoint(("functional-type", "custom")):
        return ""
    for result in body.members("results"):
        if f"${result.name}" not in typed and not subject.loader.mlir.builds_type(result.type):
            return f"The result {shown(result.name)} gets no type, so a model does not open."
    return ""
