"""Telling whether two words are forms of one word."""

import re
from collections.abc import Iterator
from functools import lru_cache

from anchorlens.text.languages import ENGLISH, Language

# English past forms that are words in their own right too, which is all that the dictionary says of them.
_ALSO_PAST = {
    "bit": "bite", "bore": "bear", "bound": "bind", "broke": "break", "fell": "fall", "felt": "feel",
    "found": "find", "ground": "grind", "lay": "lie", "left": "leave", "lit": "light", "rose": "rise",
    "saw": "see", "shook": "shake", "shot": "shoot", "spoke": "speak", "stole": "steal", "wound": "wind",
}  # fmt: skip
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # "caring" is not from "car"


@lru_cache(maxsize=50_000)
def lemma_of(word: str, language: Language = ENGLISH) -> str:
    """The dictionary's base form, in lower case. Without a dictionary it is the word itself."""
    import simplemma

    if not language.lemmatizer_codes:
        return word.lower()
    return simplemma.lemmatize(word.lower(), lang=language.lemmatizer_codes).lower()


@lru_cache(maxsize=50_000)
def forms_of(word: str, language: Language = ENGLISH) -> frozenset[str]:
    """The word in lower case, and the base forms that it may have. Forms of one word share an entry."""
    import simplemma

    lower = word.lower()
    forms = {lower}
    for code in language.lemmatizer_codes:
        forms.add(simplemma.lemmatize(lower, lang=code).lower())
    if "en" in language.codes:
        forms.add(_ALSO_PAST.get(lower, lower))
        forms.update(base for base in _regular_bases(lower) if len(base) > 2 and simplemma.is_known(base, lang="en"))
    return frozenset(forms)


def _regular_bases(word: str) -> Iterator[str]:
    """The dictionary gives one base form, so "leaves" or "building" would miss the other."""
    if match := re.fullmatch(r"(.{3,}[^s])s", word):
        yield match[1]
    if match := re.fullmatch(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)", word):
        stem = match[1]
        yield stem + "e"
        if not _DOUBLES_ITS_END.fullmatch(stem):
            yield stem
        if stem[-1:] == stem[-2:-1]:
            yield stem[:-1]
