"""How a check is cut into steps, between which the server answers requests."""

from metadata_ls.checker.runner import Analysis
from metadata_ls.netron.loader import MissingFact
from metadata_ls.rules.registry import RULE_NAMES, RULEBOOK
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from metadata_ls.workspace.workspace import Workspace
from tests.support import parse


def test_a_check_of_the_whole_file_pauses_between_its_findings():
    analysis = Analysis(parse([{"name": f"Op{n // 2}"} for n in range(200)]), RULEBOOK)
    assert len(finish(analysis.run(DEFAULT_CONFIG))) == 200
    # The entries are checked by now, so only the checks of the whole file take steps.
    assert len(list(analysis.run(DEFAULT_CONFIG))) >= 200


def test_checking_ahead_of_a_missing_fact_loses_no_finding(tmp_path):
    (tmp_path / "caffe.js").write_text("entry.shade;")
    entries = [{"name": f"Op{n}", "category": "Odd"} for n in range(500)]
    entries[0]["tint"] = 1
    fresh = parse(entries, "caffe", tmp_path)
    expected = finish(Analysis(fresh, RULEBOOK).run(DEFAULT_CONFIG))
    server = Workspace(RULE_NAMES, use_installed=False, defers_facts=True)
    analysis = Analysis(server.parse(fresh.document.buffer.text, fresh.name, fresh.path), RULEBOOK)
    found, steps_ahead = None, 0
    while found is None:
        try:
            found = finish(analysis.run(DEFAULT_CONFIG))
        except MissingFact as missing:
            steps_ahead += len(list(analysis.check_ahead()))
            finder = server.fact_finder(fresh.path)
            answer = finder.answer(missing.table.address, missing.question)
            missing.table.answers[missing.question] = answer
    assert steps_ahead > 0

    def summary(findings):
        return sorted((entry.index, str(finding.message)) for entry, finding in findings)

    assert summary(found) == summary(expected)
    assert len(expected) > 500
