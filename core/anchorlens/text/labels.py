"""Labels as people type them, for senses and groups."""

import re
import unicodedata
from collections.abc import Iterable


def label_key(label: str) -> str:
    """The same for labels that differ only in case or spacing."""
    return unicodedata.normalize("NFC", " ".join(label.split())).casefold()


def spelled_alike(labels: Iterable[str]) -> list[str]:
    """Each label as it was first spelled, so that "Animal" and "animal" are one."""
    spellings: dict[str, str] = {}
    return [spellings.setdefault(label_key(label), " ".join(label.split())) for label in labels]


def in_natural_order(labels: Iterable[str]) -> list[str]:
    """With "part 2" before "part 10"."""
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda number: number[0].zfill(20), label_key(label)))
