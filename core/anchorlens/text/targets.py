"""Finding the word to compare in sentences that do not all mark it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anchorlens.errors import AnchorlensError
from anchorlens.text.forms import forms_of
from anchorlens.text.usage import Usage, read_marks
from anchorlens.text.words import word_spans

# Nearly any two sentences share one of these, so they are compared only when marked.
FUNCTION_WORDS = frozenset(
    """a an the this that these those some any each every no all both i me my you your he him his she her it its
    we us our they them their who whom whose which what when where why how there here am is are was were be been
    being have has had having do does did not don't doesn't didn't isn't wasn't can't won't would should could
    shall and or but nor so if than then as because while of in on at to for from by with without about into
    onto over under up down out off after before very too also""".split()  # noqa: SIM905
)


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


def shared_words(sentences: Sequence[Usage | str]) -> list[SharedWord]:
    """The words that could be compared, in order of appearance. Marked words are kept as marked."""
    marked = [s.word for s in sentences if isinstance(s, Usage)]
    plain = {s: [Usage(s, *span) for span in word_spans(s)] for s in sentences if isinstance(s, str)}
    wanted = marked or [u.word for u in next(iter(plain.values())) if u.word.lower() not in FUNCTION_WORDS]
    found: dict[tuple, SharedWord] = {}
    for word in dict.fromkeys(wanted):
        places = tuple((s,) if isinstance(s, Usage) else _occurrences(word, s, plain[s]) for s in sentences)
        if all(places):
            found.setdefault(places, SharedWord(word, places))
    if found:
        return list(found.values())
    if marked:
        number = next(
            n for n, s in enumerate(sentences, 1) if isinstance(s, str) and not _occurrences(marked[0], s, plain[s])
        )
        cause = f"Sentence {number} marks no word and has no form of “{marked[0]}”."
    else:
        cause = "No word is marked, and the sentences share no content word."
    raise AnchorlensError(f"{cause} Put brackets around the word to compare, as in: a Broadway [play].")


def occurrences(word: str, text: str) -> tuple[Usage, ...]:
    """Each place where the text has a form of the word."""
    return _occurrences(word, text, [Usage(text, *span) for span in word_spans(text)])


def _occurrences(word: str, text: str, words: list[Usage]) -> tuple[Usage, ...]:
    forms = tuple(usage for usage in words if forms_of(usage.word) & forms_of(word))
    if forms:
        return forms
    literal = re.finditer(rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])", text, re.IGNORECASE)
    return tuple(Usage(text, *match.span()) for match in literal)


def only_usages(typed: Sequence["str | Usage"]) -> list[Usage]:
    """One usage for each sentence, where nobody can be asked to choose."""
    options = shared_words(read_sentences(typed))
    if len(options) > 1:
        words = ", ".join(option.word for option in options[:8])
        raise AnchorlensError(f"The sentences share several words ({words}). Put brackets around the one to compare.")
    for number, places in enumerate(options[0].occurrences, 1):
        if len(places) > 1:
            raise AnchorlensError(
                f"Sentence {number} has “{options[0].word}” {len(places)} times. Put brackets around one of them."
            )
    return [places[0] for places in options[0].occurrences]
