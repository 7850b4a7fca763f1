"""Finding the word to compare in sentences that do not all mark it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import forms_of
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import SPACED_LETTER, word_spans, words_of


@dataclass(frozen=True)
class SharedWord:
    """A word that every sentence has, and for each sentence the places where it occurs."""

    word: str
    occurrences: tuple[tuple[Usage, ...], ...]


def read_sentences(typed: Sequence["str | Usage"]) -> list[Usage | str]:
    """Read each sentence's brackets. An error names the sentence."""
    sentences = []
    for number, text in enumerate(typed, 1):
        try:
            sentences.append(text if isinstance(text, Usage) else read_marks(text))
        except AnchorlensError as error:
            raise AnchorlensError(f"Sentence {number}: {error}") from None
    return sentences


def shared_words(sentences: Sequence[Usage | str], language: Language = ENGLISH) -> list[SharedWord]:
    """The words that could be compared, in order of appearance. Marked words are kept as marked."""
    marked = [sentence.word for sentence in sentences if isinstance(sentence, Usage)]
    candidates = marked or _content_words(str(sentences[0]), language)
    searches = [_Search(sentence, language) for sentence in sentences]
    find = _Search.places if marked else _Search.forms  # only a word that the user chose is sought inside others
    found: dict[tuple[tuple[Usage, ...], ...], SharedWord] = {}
    for word in dict.fromkeys(candidates):
        places = tuple(find(search, word) for search in searches)
        if all(places):
            found.setdefault(places, SharedWord(word, places))
    if found:
        return list(found.values())
    cause = "No word is marked, and the sentences share no content word."
    if marked:
        lacking = [number for number, search in enumerate(searches, 1) if not search.places(marked[0])]
        cause = f"Sentence {lacking[0]} marks no word and has no form of “{marked[0]}”."
    raise AnchorlensError(f"{cause} Put brackets around the word to compare, as in: a Broadway [play].")


def occurrences(word: str, text: str, language: Language = ENGLISH) -> tuple[Usage, ...]:
    """Each place where the text has a form of the word."""
    return _Search(text, language).places(word)


def only_usages(typed: Sequence["str | Usage"], language: Language = ENGLISH) -> list[Usage]:
    """One usage for each sentence, where nobody can be asked to choose."""
    options = shared_words(read_sentences(typed), language)
    if len(options) > 1:
        words = ", ".join(option.word for option in options[:8])
        raise AnchorlensError(f"The sentences share several words ({words}). Put brackets around the one to compare.")
    for number, places in enumerate(options[0].occurrences, 1):
        if len(places) > 1:
            raise AnchorlensError(
                f"Sentence {number} has “{options[0].word}” {len(places)} times. Put brackets around one of them."
            )
    return [places[0] for places in options[0].occurrences]


def _content_words(text: str, language: Language) -> list[str]:
    return [word for word in words_of(text, language) if language.lower(word) not in language.stop_words]


class _Search:
    """A sentence in which to look for words. One that marks a word gives that word, whatever is sought."""

    def __init__(self, sentence: Usage | str, language: Language) -> None:
        self.sentence = sentence
        self.language = language
        self._spans_by_form: dict[str, list[tuple[int, int]]] = defaultdict(list)
        if isinstance(sentence, str):
            for start, end in word_spans(sentence, language):
                for form in forms_of(sentence[start:end], language):
                    self._spans_by_form[form].append((start, end))

    def forms(self, word: str) -> tuple[Usage, ...]:
        """The sentence's own words that are forms of `word`."""
        spans = {span for form in forms_of(word, self.language) for span in self._spans_by_form.get(form, ())}
        return tuple(Usage(str(self.sentence), *span) for span in sorted(spans))

    def places(self, word: str) -> tuple[Usage, ...]:
        """Its forms, or else its very letters, as for a target of two words."""
        if isinstance(self.sentence, Usage):
            return (self.sentence,)
        return self.forms(word) or _literal_places(word, self.sentence, self.language)


def _literal_places(word: str, text: str, language: Language) -> tuple[Usage, ...]:
    if language == ENGLISH:
        matches = re.finditer(rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])", text, re.IGNORECASE)
        return tuple(Usage(text, *match.span()) for match in matches)
    pattern = rf"(?V1i)(?<!{SPACED_LETTER}){regex.escape(word)}(?!{SPACED_LETTER})"
    return tuple(Usage(text, *match.span()) for match in regex.finditer(pattern, text))
