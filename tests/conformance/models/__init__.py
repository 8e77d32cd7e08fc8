"""Small models, written here without any framework's own library."""

from tests.conformance.models import binary, json_formats, text_formats
from tests.conformance.models.model import Model

MODELS = {
    model.id: model
    for module in (binary, json_formats, text_formats)
    for model in vars(module).values()
    if isinstance(model, Model)
}
