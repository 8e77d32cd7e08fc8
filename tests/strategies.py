"""Generated values, files and edits for the property tests."""

import json

from hypothesis import strategies as st

SAMPLE = """[
  {
    "name": "Conv é😀",
    "category": "Layer",
    "attributes": [
      { "name": "pads", "type": "int32[]", "default": [   1,   null ] },
      { "name": "mode", "type": "string", "visible": false }
    ],
    "inputs": [
      { "name": "x", "option": "variadic" }
    ]
  },
  {
    "name": "Relu",
    "schema": {
      "category": "Activation",
      "outputs": [
        { "name": "y", "description": "The \\"result\\", [as is]." }
      ]
    }
  },
  {
    "name": "Relu"
  }
]"""

FRAGMENTS = (
    *"{}[]\",:'\\/*x1 \n\r\té😀\u2028\ufeff",
    *("\r\n", "//", "/*", "*/", '"name": "Relu"', '{ "name": "Relu" },', '"inputs": [', "null"),
    *("\n=======\n", "\n<<<<<<< a\n", "\n>>>>>>> b\n", "onnx-metadata.json\n", "\n  {\n", "0x1F"),
)

scalars = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8)
    | st.sampled_from(["{N}", "a, b", "// no", "\ud800"])
)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4)
    ),
    max_leaves=12,
)

_KEYS = (
    "name type default visible option list optional size typeAttr description src nmae visible\xa0"
)
_WORDS = (
    "a| a|b|int32|int32[]|bool|boolean|flaot32|Tensor[]|variadic|optional|True|1|pool|Layr|lo (hi)|"
)
_words = st.sampled_from(_WORDS.split("|"))
_content = _words | _words | st.sampled_from([None, True, False, 0, 1, 0.5, [1, 2], ["Pool"], {}])
_members = st.lists(
    st.dictionaries(st.sampled_from(_KEYS.split(" ")), _content, max_size=4) | _content, max_size=3
)
_body = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["category", "version", "since_version", "identifier", "inptus"], _content),
        **dict.fromkeys(["attributes", "inputs", "outputs"], _members | _members | _content),
    },
)
entries = st.builds(
    lambda name, body, wrapped: {"name": name} | ({"schema": body} if wrapped else body),
    _content,
    _body,
    st.booleans(),
)
frameworks = st.sampled_from(
    ["caffe", "tnn", "ncnn", "onnx", "tf", "tflite", "mxnet", "mlir", "gguf", "armnn", "other"]
)


def as_text(lists):
    return st.builds(
        lambda value, indent, newline: json.dumps(value, indent=indent).replace("\n", newline),
        lists,
        st.sampled_from([None, 0, 2, "\t"]),
        st.sampled_from(["\n", "\r\n", "\r"]),
    )


files = as_text(st.lists(entries, max_size=4))
edits = st.lists(
    st.tuples(
        st.integers(0, 2000),
        st.sampled_from([0, 0, 1, 1, 2, 15, 120]),
        st.lists(st.sampled_from(FRAGMENTS), max_size=2).map("".join),
    ),
    max_size=12,
)
