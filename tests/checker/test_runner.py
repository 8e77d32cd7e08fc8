"""How a check is cut into steps, between which the server answers requests."""

from metadata_ls.checker.runner import Analysis
from metadata_ls.rules.registry import RULEBOOK
from metadata_ls.text.steps import finish
from metadata_ls.workspace.config import DEFAULT_CONFIG
from tests.support import parse


def test_a_check_of_the_whole_file_pauses_between_its_findings():
    analysis = Analysis(parse([{"name": f"Op{n // 2}"} for n in range(200)]), RULEBOOK)
    assert len(finish(analysis.run(DEFAULT_CONFIG))) == 200
    # The entries are checked by now, so only the checks of the whole file take steps.
    assert len(list(analysis.run(DEFAULT_CONFIG))) >= 200
