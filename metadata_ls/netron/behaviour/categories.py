"""Lists the operator categories to which Netron's style sheet gives a colour."""

from typing import NamedTuple


class Category(NamedTuple):
    name: str
    purpose: str
    colour: str


DEFAULT_COLOUR = "#333333"

CATEGORIES = {
    category.name.lower(): category
    for category in (
        Category("Layer", "Has learned weights: convolution, dense, recurrent.", "#335588"),
        Category("Activation", "A non-linear function: ReLU, sigmoid, softmax.", "#702921"),
        Category("Pool", "Shrinks by taking the maximum or mean of a window.", "#335533"),
        Category("Normalization", "Rescales by statistics: batch, layer, LRN.", "#335544"),
        Category("Shape", "Changes the shape, not the values: reshape, flatten.", "#6c4f47"),
        Category("Tensor", "Joins, cuts or pads tensors: concat, split, slice.", "#59423b"),
        Category("Transform", "Rearranges or looks up: transpose, gather, embed.", "#335544"),
        Category("Data", "Brings data in, or resamples it: input, crop, resize.", "#555555"),
        Category("Dropout", "Drops values at random while training.", "#454770"),
        Category("Quantization", "Converts to or from quantized numbers.", "#502800"),
        Category("Attention", "Attention and its position encodings.", "#783c00"),
        Category("Constant", "Yields a fixed value.", "#eeeeee"),
        Category("Control", "Steers execution, or passes a value on: if, identity.", "#eeeeee"),
        Category("Custom", "A user-defined operator. Coloured in the dark theme only.", "#333333"),
    )
}
