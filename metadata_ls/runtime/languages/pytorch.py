"""Finds signatures for the operators that a TorchScript, exported or ExecuTorch model calls."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from string import ascii_lowercase

from metadata_ls.embedded.pytorch.signature_name import before_arguments, signature_name
from metadata_ls.rewrite.new_entry import Fields
from metadata_ls.runtime.languages.guesser import Candidate, Stop
from metadata_ls.runtime.opened import Call, CallArgument, OpenedModel

GUESSED_OVERLOAD = "guessed"
"""A signature guessed from TorchScript gets this overload name, as in `aten::hypot.guessed`.

The guess has arguments named `arg0` and so on. Under the real overload's name it would also be used
for exported programs, which pass arguments by name and would lose them all.
"""
_OTHER_RESULTS = ("Tensor[]", "int", "float", "bool", "int[]", "str")
"""TorchScript does not state a result's type. These are tried if a tensor does not fit its use."""
_NONE = "NoneType"

Overloads = Callable[[str], Iterable[Candidate]]
"""Returns the real signatures of an operator like ``aten::add``, from Netron's file or torch."""


class PyTorchGuesser:
    def __init__(self, written: list[Fields], trusted: Overloads, stated: Iterable[Call]) -> None:
        """``stated`` are other models' calls, which a guessed signature must accept too."""
        self._taken = {_key(entry) for entry in written}
        self._trusted = trusted
        self._calls = dict.fromkeys(stated)

    def stop(self, opened: OpenedModel) -> Stop:
        self._calls |= dict.fromkeys(opened.calls)
        missing = [_name(call) for call in opened.calls if not call.is_rejected]
        rejected = [_name(call) for call in opened.calls if call.is_rejected]
        return Stop(opened.calls_read, missing, rejected)

    def candidates(self, operator: str) -> Iterator[Candidate]:
        calls = [call for call in self._calls if _name(call) == operator]
        # TorchScript and exported programs need different signatures, so only calls of one kind are
        # used. The last recorded call decides which, since it comes from the model being opened.
        is_script = calls[-1].overload is None
        calls = [call for call in calls if (call.overload is None) == is_script]
        for known in self._trusted(calls[0].operator):
            entries = [
                entry
                for entry in known.entries
                if _key(entry) not in self._taken and (is_script or _key(entry) == operator)
            ]
            if entries:
                yield known._replace(entries=entries)
        if not is_script:
            yield Candidate([{"name": _stated_signature(operator, calls)}], "the model's call")
            return
        for result in ("Tensor", *_OTHER_RESULTS):
            overloads = self._script_overloads(operator, calls, result)
            yield Candidate(overloads, "the model's call", result=result)

    def _script_overloads(self, operator: str, calls: list[Call], result: str) -> list[Fields]:
        """Makes one signature for each different list of arguments that the model passes.

        One signature with optional arguments would need default values, which we do not know.
        """
        names = (f"{operator}.{GUESSED_OVERLOAD}{number or ''}" for number in count())
        free_names = (name for name in names if name not in self._taken)
        results_by_arguments: dict[str, str] = {}
        for call in calls:
            results_by_arguments.setdefault(*_script_parts(call, result))
        return [
            {"name": f"{next(free_names)}({arguments}) -> {results}"}
            for arguments, results in results_by_arguments.items()
        ]


def without_guess_mark(name: str) -> str:
    """Removes the overload name that marks a guess: `aten::hypot.guessed` gives `aten::hypot`."""
    return re.sub(rf"(?<=\w)\.{GUESSED_OVERLOAD}\d*$", "", name) if "::" in name else name


def overloads_among(entries: Iterable[Fields], operator: str) -> list[Fields]:
    names = ((entry, signature_name(str(entry.get("name")))) for entry in entries)
    return [entry for entry, name in names if name and name.qualified == operator]


def _key(entry: Fields) -> str:
    return before_arguments(str(entry.get("name"))).strip()


def _name(call: Call) -> str:
    return f"{call.operator}.{call.overload}" if call.overload else call.operator


def _script_parts(call: Call, result: str) -> tuple[str, str]:
    """Returns the arguments and the results of a signature that takes this TorchScript call."""
    types = [argument.type for argument in call.arguments]
    results = [result for _ in call.results]
    if result.endswith("[]"):
        # A call that returns a list has one result, even if the model unpacks it into several
        # variables.
        results = results[:1]
    # An in-place operator such as `add_`, or one without a result, is taken to modify its first
    # tensor. PyTorch signatures write that as `Tensor(a!)`.
    if (call.operator.endswith("_") or not results) and types[:1] == ["Tensor"]:
        types[0] = "Tensor(a!)"
        if results == ["Tensor"]:
            results = ["Tensor(a!)"]
    declarations = [
        f"{type_name} {argument.name or f'arg{position}'}"
        for position, (type_name, argument) in enumerate(zip(types, call.arguments, strict=True))
    ]
    positional = sum(not argument.is_keyword for argument in call.arguments)
    return _argument_list(declarations, positional), _result_list(results)


def _stated_signature(operator: str, calls: list[Call]) -> str:
    """Makes one signature that accepts all of a model's calls of one overload."""
    passed: dict[str, list[CallArgument]] = {}
    # Positional arguments come first, in the order in which the calls pass them, since Netron takes
    # their names from the signature by position.
    for is_keyword in (False, True):
        for call in calls:
            for name, argument in zip(_argument_names(call), call.arguments, strict=True):
                if argument.is_keyword == is_keyword:
                    passed.setdefault(name, []).append(argument)
    declarations: list[str] = []
    written: list[str] = []
    for name, arguments in passed.items():
        types = [argument.type for argument in arguments]
        if arguments[0].is_output:
            written.append(f"{_common_type(types)}({ascii_lowercase[len(written) % 26]}!)")
            declarations.append(f"{written[-1]} {name}")
        elif len(arguments) < len(calls):
            declarations.append(f"{_common_type([*types, _NONE])} {name}=None")
        else:
            declarations.append(f"{_common_type(types)} {name}")
    positional = sum(not (first.is_keyword or first.is_output) for first, *_ in passed.values())
    results = _result_list(written or calls[0].results)
    return f"{operator}({_argument_list(declarations, positional)}) -> {results}"


def _argument_names(call: Call) -> list[str]:
    """Returns the names of a call's arguments, with `arg0` or `out` where the model has none."""
    outputs = sum(argument.is_output for argument in call.arguments)
    inputs = call.arguments[: len(call.arguments) - outputs]
    names = [argument.name or f"arg{position}" for position, argument in enumerate(inputs)]
    return names + (["out"] if outputs == 1 else [f"out{number}" for number in range(outputs)])


def _common_type(types: list[str]) -> str:
    """Returns a type that admits all of these, such as ``Scalar?`` for int, float and None."""
    stated = set(types) - {_NONE}
    if not stated:
        return _NONE
    if len(stated) == 1:
        [common] = stated
    elif stated <= {"int", "SymInt", "float", "bool"}:
        common = "Scalar"
    elif stated == {"int[]", "SymInt[]"}:
        common = "SymInt[]"
    elif "Tensor" in stated:
        # An exported program passes a plain number where a tensor of one element is meant.
        common = "Tensor"
    else:
        return "Any"
    return f"{common}?" if _NONE in types else common


def _argument_list(declarations: list[str], positional: int) -> str:
    keywords = declarations[positional:]
    return ", ".join(declarations[:positional] + (["*", *keywords] if keywords else []))


def _result_list(results: Sequence[str]) -> str:
    return results[0] if len(results) == 1 else f"({', '.join(results)})"
