"""Small texts in, plain results out. ``$0`` marks the cursor."""

import json
from pathlib import Path

from metadata_ls.checker.fixing import fix_all
from metadata_ls.checker.policy import Policy, judge
from metadata_ls.checker.runner import Analysis
from metadata_ls.ide.completion.catalogue import Catalogue
from metadata_ls.ide.completion.complete import complete
from metadata_ls.ide.cursor import cursor_at
from metadata_ls.netron.file import MetadataFile
from metadata_ls.rules.registry import RULE_NAMES, RULEBOOK
from metadata_ls.text.edits import Edit, apply_edits
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from metadata_ls.workspace.workspace import Workspace


def workspace(roots=()):
    return Workspace(RULE_NAMES, roots, use_installed=False)


def open_loader(folder, framework):
    return workspace().loaders(folder and Path(folder, "any-metadata.json")).loader(framework)


def parse(text, framework="caffe", folder=None):
    name = framework if "." in framework else f"{framework}-metadata.json"
    text = text if isinstance(text, str) else json.dumps(text, indent=2)
    return workspace().parse(text, name, Path(folder, name) if folder else None)


def overlay_on(base, text, framework="caffe"):
    overlay = parse(text, f"overlay-{framework}")
    overlay.lie_on(parse(base, framework))
    return overlay


def reports(file, analysis=None):
    analysis = analysis or Analysis(file, RULEBOOK)
    found = finish(judge(analysis, Policy())).reports
    assert not analysis.failed_checks
    return sorted(found, key=lambda report: (report.span, report.code, report.message))


def findings(text, framework="caffe", folder=None):
    """Rule, severity and marked text. Every fix on offer is tried on the way."""
    file = parse(text, framework, folder)
    found = reports(file)
    for report in found:
        for fix in report.fixes:
            _try_fix(file, report, fix, len([one for one in found if one.code == report.code]))
    return [(one.code, one.severity.label, file.document.buffer.slice(*one.span)) for one in found]


def _try_fix(file, report, fix, count_before):
    text = file.document.buffer.text
    after = apply_edits(text, report.edits(fix))
    if is_json(text):
        assert is_json(after), after
    again = MetadataFile.parse(after, file.name, file.path, file.loaders)
    assert len([one for one in reports(again) if one.code == report.code]) < count_before, after


def fixed(text, framework="caffe", folder=None, unsafe=False):
    """The text after all fixes, which must have settled."""
    file = parse(text, framework, folder)
    result = finish(fix_all(Analysis(file, RULEBOOK), Policy(), unsafe))
    after = apply_edits(file.document.buffer.text, result.edits)
    assert after == result.file.document.buffer.text
    # What a repair has uncovered is only removed by a later run.
    if is_json(file.document.buffer.text):
        assert not finish(fix_all(Analysis(result.file, RULEBOOK), Policy(), unsafe)).edits
    return after


def is_json(text):
    try:
        json.loads(text, parse_constant=int)
    except ValueError:
        return False
    return True


def cursor(marked, framework="caffe", folder=None):
    return cursor_at(parse(marked.replace("$0", "", 1), framework, folder), marked.index("$0"))


def completions(at, others=()):
    """For each label, the document once that item is accepted."""
    result = at and finish(complete(at, list(others), Catalogue(), DEFAULT_CONFIG))
    if not result:
        return {}
    text, insertion = at.file.document.buffer.text, result.insertion
    assert insertion.span.start <= at.offset <= insertion.span.end
    comma = [insertion.comma] if insertion.comma else []
    return {
        item.label: apply_edits(text, [*comma, Edit(*insertion.span, item.plain_text)])
        for item in result.items
    }
