"""Undoing what printing, scanning and tagging do to words, so that they can be found and the model reads them."""

import re
from functools import partial

from anchorlens.text.languages import Language

_LETTERS = {"\xad": "", "ſ": "s", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_BROKEN_WORD = re.compile(r"(?<!\w)(\w++)-\n(\w++)")
_ITALICS = re.compile(r"(?<![\w_])_(?=\S)([^_]{1,1000}?)(?<=\S)_(?![\w_])")
_PART_OF_SPEECH = re.compile(r"(?<=[^\W\d_])_(nn|vb|jj|rb)\b")


def as_written(paragraph: str, language: Language) -> str:
    """Without ligatures, soft hyphens, the long s, underscores for italics, and tags such as that of plane_nn."""
    if not paragraph.isascii():
        for typeset, letters in _LETTERS.items():
            paragraph = paragraph.replace(typeset, letters)
    if "\n" in paragraph:
        paragraph = mended(paragraph, language)
    if "_" in paragraph:
        paragraph = _ITALICS.sub(r"\1", _PART_OF_SPEECH.sub("", paragraph))
    return paragraph


def mended(paragraph: str, language: Language) -> str:
    """With the words that a line's end broke put together."""
    return _BROKEN_WORD.sub(partial(_whole_word, language=language), paragraph).replace("-\n", "-")


def _whole_word(broken: re.Match[str], language: Language) -> str:
    """The hyphen stays in a word such as well-known, and between two known words that make no known one."""
    import simplemma

    def is_known(word: str) -> bool:
        return any(simplemma.is_known(language.lower(word), lang=code) for code in language.lemmatizer_codes)

    first, second = broken.groups()
    is_new_compound = not is_known(first + second) and is_known(first) and is_known(second)
    has_own_hyphen = is_new_compound or is_known(f"{first}-{second}")
    return f"{first}-{second}" if has_own_hyphen or (second[0].isupper() and not first.isupper()) else first + second
