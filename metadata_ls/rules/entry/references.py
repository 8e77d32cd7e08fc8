"""Reports inputs and outputs that refer to something which their entry does not declare, and
entries whose `module` or `version` no model can match.
"""

from collections.abc import Iterator

from metadata_ls.checker.rule import Finding, Fix, Rule, Severity, Subject, at
from metadata_ls.netron.behaviour.types import is_usual
from metadata_ls.netron.operator import ATTRIBUTE_REFERENCES
from metadata_ls.rules.shared.fixes import did_you_mean, guess
from metadata_ls.syntax.tree import JsonPath
from metadata_ls.text.display import listed, shown
from metadata_ls.text.invisible import cleaned
from metadata_ls.text.spelling import nearest

DANGLING_REFERENCE = Rule(
    "dangling-reference",
    Severity.WARNING,
    "An input or output refers to an attribute or type variable that the entry lacks.",
    """In tf, an input's or output's `typeAttr`, `typeListAttr` and `numberAttr` each name an
    attribute of the same entry. Netron hides that attribute, and may read from it how many
    connections the input or output takes. In onnx, the type of an input or output is either written
    out, like `tensor(int64)`, or is a variable such as `T` that `type_constraints` declares.""",
    bad='[\n  { "name": "Abs", "inputs": [{ "name": "x", "typeAttr": "T" }] }\n]',
    good='[\n  {\n    "name": "Abs",\n    "attributes": [{ "name": "T", "type": "type" }],\n'
    '    "inputs": [{ "name": "x", "typeAttr": "T" }]\n  }\n]',
    framework="tf",
)
UNREACHABLE_OPERATOR = Rule(
    "unreachable-operator",
    Severity.WARNING,
    "Netron never uses the entry, because its module or version is missing or wrong.",
    """onnx and espdl entries need `module` and `version`, and in espdl the module must be `espdl`.
    An onnx module must equal the operator's domain in the model, so an empty module, or a typo of a
    usual one such as `ai.onnx`, is reported. tosa uses only the versions `"0.80"` and `"1.0"`.""",
    bad='[\n  { "name": "Abs", "module": "ai.onnx" }\n]',
    good='[\n  { "name": "Abs", "module": "ai.onnx", "version": 13 }\n]',
    framework="onnx",
)


def check_references(subject: Subject) -> Iterator[Finding]:
    if not subject.slots:
        return
    if subject.framework.members.slots_name_attributes:
        types = {attribute.name: attribute.type for attribute in subject.attributes}
        declared = set(types)
        for slot in subject.slots:
            for key, wanted in ATTRIBUTE_REFERENCES.items():
                if not isinstance(name := slot.fields.get(key), str):
                    continue
                if name in types and _is_other_type(subject, types[name], wanted):
                    message = (
                        f'"{key}" must name an attribute of type {wanted}, but {shown(name)} is'
                        f" {shown(types[name])}, so Netron misreads it. Name another."
                    )
                    yield Finding(DANGLING_REFERENCE, at(*slot.path(key)), message)
                elif name not in types:
                    effect = (
                        "hides nothing" if key == "typeAttr" else "cannot count its connections"
                    )
                    yield _dangling(slot.path(key), name, "attribute", declared, f"Netron {effect}")
    if subject.framework.members.type_variables:
        constraints = subject.body.members("type_constraints")
        declared = {constraint.text("type_param_str") for constraint in constraints}
        for slot in subject.slots:
            name = slot.type
            if (
                name not in declared
                and name.isidentifier()
                and not is_usual(subject.framework, name)
            ):
                effect = "the documentation panel does not explain it"
                yield _dangling(slot.path("type"), name, "type variable", declared, effect)


def _is_other_type(subject: Subject, name: str, wanted: str) -> bool:
    """True if `name` is a known type other than `wanted`. An int32 may stand in for an int64."""
    return (
        name != wanted
        and is_usual(subject.framework, name)
        and not (wanted == "int64" and name == "int32")
    )


def _dangling(path: JsonPath, name: str, kind: str, declared: set[str], effect: str) -> Finding:
    names = sorted(declared - {""}) if len(declared) < 200 else []
    likely = nearest(name, names, max(len(name) // 3, 1))
    remedy = did_you_mean(likely, "Declare it, or name another.")
    message = f"This entry declares no {kind} {shown(name)}, so {effect}. {remedy}"
    return Finding(DANGLING_REFERENCE, at(*path), message, guess(path, likely))


def check_reachable(subject: Subject) -> Iterator[Finding]:
    framework, body, operator = subject.framework, subject.body, subject.operator
    if not (framework.has_modules or framework.lookup.text_versions) or not operator.name:
        return
    lead = f"The {framework.name} loader never chooses"
    needed = ["module", "version"] if framework.has_modules else ["version"]
    # A key that is present under its old name does not count as missing, since the unknown-key rule
    # already asks for it to be renamed.
    retired = {"module": "domain", "version": "since_version"}
    missing = [key for key in needed if key not in body.fields and retired[key] not in body.fields]
    # Old Netrons kept these keys inside the entry's `schema` object. If the entry or the loader has
    # that old layout, adding them at the top level would not help, so nothing is reported.
    if missing and not body.wrapped and not subject.loader.needs_wrapper:
        keys = listed([shown(key) for key in missing])
        fixes = []
        if "module" in missing:
            path, home = ("module",), framework.lookup.home_module
            title = f'Add "module": "{home}"'
            fixes = [
                Fix(
                    title,
                    framework.lookup.only_home_module,
                    lambda editor: editor.add_key(path, home, "name"),
                )
            ]
        message = f"{lead} an entry without {keys}. Add what is missing."
        yield Finding(UNREACHABLE_OPERATOR, at("name"), message, fixes)
    elif framework.has_modules and isinstance(body.fields.get("module"), str):
        yield from _check_module(subject, lead)
    elif (
        framework.lookup.text_versions
        and isinstance(version := operator.version, str)
        and version not in framework.lookup.text_versions
        and not subject.loader.mentions(version)
    ):
        choices = listed([shown(choice) for choice in framework.lookup.text_versions], "or")
        message = f"{lead} the version {shown(version)}. Use {choices}."
        yield Finding(UNREACHABLE_OPERATOR, at(*body.path("version")), message)


def _check_module(subject: Subject, lead: str) -> Iterator[Finding]:
    framework, module = subject.framework, subject.operator.module
    path = subject.body.path("module")
    if module == framework.lookup.home_module or module in framework.lookup.known_modules:
        return
    # The stray-whitespace rule reports a module with blanks around it.
    if module != cleaned(module):
        return
    if framework.lookup.only_home_module or not module:
        message = f'{lead} the module {shown(module)}. Write "{framework.lookup.home_module}".'
        yield Finding(
            UNREACHABLE_OPERATOR, at(*path), message, guess(path, framework.lookup.home_module)
        )
    elif likely := _module_meant(framework.lookup.known_modules, module):
        message = (
            f"{lead} this entry, unless a model's domain really is {shown(module)}."
            f" Did you mean {shown(likely)}?"
        )
        yield Finding(UNREACHABLE_OPERATOR, at(*path), message, guess(path, likely))


def _module_meant(known: tuple[str, ...], module: str) -> str | None:
    """Guesses which known module was meant, as "ai.onnx" for "ai.onxx" or for just "onnx"."""
    whole = (name for name in known if name.partition(".")[2] == module)
    return nearest(module, known, 1) or next(whole, None)
