"""Seeded mutations of sound entries, judged without the guard's own bookkeeping."""

import json
import random
import re
from collections import Counter

import pytest

from metadata_ls.checker.fixing import fix_all
from metadata_ls.checker.guard import require_harmless
from metadata_ls.checker.policy import Policy
from metadata_ls.checker.rule import Severity
from metadata_ls.checker.runner import Analysis
from metadata_ls.rewrite.format import format_edits
from metadata_ls.rewrite.migrate import migrate
from metadata_ls.rewrite.soundness import RefusedError
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.edits import apply_edits
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.support import is_json, parse, reports

SEEDS = range(120)
FRAMEWORKS = ["caffe", "coreml", "tflite", "ncnn", "openvino", "mlir", "caffe-metadata.json5"]
# Every word that an author wrote here starts with "own", so that no fix has a reason to drop it.
OWN_WORD = re.compile(r"(?:\\\\?[a-z]+ )?own\w+")
COMMENT = re.compile(r"/\* own\w+ \*/|// own\w+")
BACKSLASHES = [r"\alpha", r"\vec", r"\d", r"\xi", r"\sum own \beta", r"\underline"]


class Mutant:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = (f"own{number}" for number in range(1000))
        self.framework = self.random.choice(FRAMEWORKS)
        entries = [self.entry() for _ in range(self.random.randint(2, 5))]
        self.text = "[\n" + ",\n".join(map(self.laid_out, entries)) + "\n]\n"
        mutations = [self.comment] * 3 + [self.blank] * 3 + [self.backslash] * 2
        mutations += [self.lost_lines, self.wrong_bracket, self.markers, self.json5]
        for mutate in self.random.choices(mutations, k=self.random.randint(1, 5)):
            mutate()

    def entry(self):
        pick, word = self.random.choice, self.words.__next__
        body = {
            "category": pick(["Pool", "Pool", "pool", ""]),
            "description": f"{word()} {word()}.",
            "attributes": [
                {"name": pick(["k", "k ", " k", word()]), "type": pick(["int32", "bool", ""])}
                | {"description": word()}
                for _ in range(self.random.randint(1, 2))
            ],
            "inputs": [
                {"name": word()} | pick([{}, {"type": "Tensor[]"}, {"option": "variadic"}])
                for _ in range(self.random.randint(1, 2))
            ],
        }
        name = pick(["Relu", "Relu ", " Relu", word(), word(), word()])
        return {"name": name} | pick([body, body, body, {"schema": body}])

    def laid_out(self, entry):
        text = json.dumps(entry, indent=self.random.choice([None, 2, 2, 4]))
        if self.random.random() < 0.5:
            text = re.sub(r"(?<= {4})\{[^{}]*\}", lambda match: " ".join(match[0].split()), text)
        return "  " + text.replace("\n", "\n  ")

    def replace_one(self, pattern, replacement):
        if matches := list(re.finditer(pattern, self.text)):
            match = self.random.choice(matches)
            self.text = self.text[: match.start()] + replacement(match) + self.text[match.end() :]

    def comment(self):
        comment = self.random.choice(["/* {} */", "// {}\n"]).format(next(self.words))
        self.replace_one(r'(?<=": )|(?<=[{,])(?=\s)', lambda _: comment)

    def blank(self):
        self.replace_one(r'(?<=[\w\]])(?=")', lambda _: " ")

    def backslash(self):
        if "json5" not in self.framework:
            text = f"{self.random.choice(BACKSLASHES)} {next(self.words)} "
            self.replace_one(r'(?<="description": ")', lambda _: text)

    def json5(self):
        self.replace_one(
            r'"(\w+)":', lambda match: self.random.choice(["{}:", "'{}':"]).format(match[1])
        )

    def lost_lines(self):
        self.replace_one(self.random.choice([r"\n *\},\n *\{(?=\n)", r"\n.*"]), lambda _: "")

    def wrong_bracket(self):
        self.replace_one(r"[{}]", lambda _: self.random.choice("[]"))

    def markers(self):
        self.replace_one(r"\n.*", lambda m: f"\n<<<<<<< a{m[0]}\n======={m[0]}\n>>>>>>> b")


def own_words(text):
    return Counter(word.replace("\\\\", "\\") for word in OWN_WORD.findall(text))


def faults(file):
    """By rule. A wrapper or a syntax error hides faults, so those files are not compared."""
    return Counter(report.code for report in reports(file) if report.severity is not Severity.HINT)


def identity(report):
    return report.segment.index, report.finding.place.path, report.finding.message


def hides_faults(file):
    return {"syntax-error", "legacy-layout"} & set(
        faults(file)
    ) or "schema" in file.document.buffer.text


@pytest.mark.parametrize("unsafe", [False, True])
def test_bulk_fixes(unsafe):
    changed = 0
    for seed in SEEDS:
        mutant = Mutant(seed)
        text, file = mutant.text, parse(mutant.text, mutant.framework)
        result = finish(fix_all(Analysis(file, RULEBOOK), Policy(), unsafe))
        after = apply_edits(text, result.edits)
        again = parse(after, mutant.framework)
        changed += after != text
        assert after == result.file.document.buffer.text, seed
        assert faults(again) == Counter(
            report.code
            for report in reports(result.file, result.analysis)
            if report.severity is not Severity.HINT
        ), seed
        if "<<<<<<<" in text:
            assert after == text, seed
        if not unsafe or "syntax-error" in faults(file):
            assert own_words(after) == own_words(text), seed
            assert COMMENT.findall(after) == COMMENT.findall(text), seed
        if is_json(text):
            assert is_json(after), seed
        if not hides_faults(file):
            assert not faults(again) - faults(file), seed
            promised = {identity(report) for report in reports(file) if result.settles(report)}
            if len(again.operators) == len(file.operators):
                assert promised.isdisjoint(map(identity, reports(again))), seed
    assert changed > len(SEEDS) / 2


def guarded(file, edits, drops=()):
    finish(require_harmless(Analysis(file, RULEBOOK), DEFAULT_CONFIG, edits, drops))
    return apply_edits(file.document.buffer.text, edits)


def sound_mutants():
    for seed in SEEDS:
        mutant = Mutant(seed)
        file = parse(mutant.text, mutant.framework)
        try:
            finish(format_edits(file))
        except RefusedError:
            assert {"syntax-error", "merge-conflict", "wrong-shape"} & set(faults(file)), seed
        else:
            yield seed, mutant, file


def test_migration_keeps_the_words_or_names_them():
    for seed, mutant, file in sound_mutants():
        migration = finish(migrate(file, force=True))
        after = guarded(file, migration.edits, migration.drops)
        notes = " ".join(note.text for note in migration.notes)
        assert is_json(after), seed
        assert not own_words(mutant.text) - own_words(f"{after} {notes}"), seed


def test_formatting_changes_only_blanks_and_only_once():
    for seed, mutant, file in sound_mutants():
        once = guarded(file, finish(format_edits(file)))
        assert "".join(once.split()) == "".join(mutant.text.split()), seed
        assert COMMENT.findall(once) == COMMENT.findall(mutant.text), seed
        assert finish(format_edits(parse(once, mutant.framework))) == [], seed
