"""How to report what Netron was seen to throw on, which an old release need not."""

from typing import NamedTuple

from metadata_ls.rules.engine.rule import Severity, Subject


class Throws(NamedTuple):
    words: str
    severity: Severity


def throws(subject: Subject) -> Throws:
    if subject.loader.is_recent:
        return Throws("Netron throws", Severity.ERROR)
    return Throws("Netron 9 throws, and this older one may,", Severity.WARNING)
