"""Picks the object that handles a framework's special syntax, such as PyTorch's signatures."""

from metadata_ls.netron.frameworks.choices import LanguageName
from metadata_ls.netron.frameworks.record import Framework
from metadata_ls.netron.languages.gguf import Gguf
from metadata_ls.netron.languages.language import Language
from metadata_ls.netron.languages.mlir import MLIR
from metadata_ls.netron.languages.pytorch import PyTorch

LANGUAGES: dict[LanguageName, Language] = {
    LanguageName.PLAIN: Language(),
    LanguageName.GGUF: Gguf(),
    LanguageName.MLIR: MLIR,
    LanguageName.PYTORCH: PyTorch(),
}


def language_of(framework: Framework) -> Language:
    return LANGUAGES[framework.language]
