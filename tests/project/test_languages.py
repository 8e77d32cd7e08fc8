"""Every language has its line in the table of each layer."""

from metadata_ls.ide.languages.table import FEATURES
from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.languages.table import LANGUAGES
from metadata_ls.rules.registry import LANGUAGE_CHECKS


def test_no_table_lacks_a_language():
    assert LANGUAGES.keys() == LANGUAGE_CHECKS.keys() == FEATURES.keys() == set(LanguageName)
