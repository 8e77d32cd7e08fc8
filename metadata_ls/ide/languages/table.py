"""Chooses the editor features for a file: those for MLIR, PyTorch, GGUF or plain metadata."""

from metadata_ls.ide.languages.features import LanguageFeatures
from metadata_ls.ide.languages.gguf.features import GgufFeatures
from metadata_ls.ide.languages.mlir.features import MlirFeatures
from metadata_ls.ide.languages.pytorch.features import PyTorchFeatures
from metadata_ls.netron.file import MetadataFile
from metadata_ls.netron.frameworks.choices import LanguageName

FEATURES: dict[LanguageName, LanguageFeatures] = {
    LanguageName.PLAIN: LanguageFeatures(),
    LanguageName.GGUF: GgufFeatures(),
    LanguageName.MLIR: MlirFeatures(),
    LanguageName.PYTORCH: PyTorchFeatures(),
}


def features_of(file: MetadataFile) -> LanguageFeatures:
    return FEATURES[file.framework.language]
