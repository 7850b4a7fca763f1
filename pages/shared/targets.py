"""Choosing the word to compare in typed sentences."""

from collections.abc import Collection, Sequence

import streamlit as st

from anchorlens.errors import AnchorlensError
from anchorlens.present import markup
from anchorlens.present.escape import for_markdown, isolated
from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.targets import SharedWord, occurrences, read_sentences, shared_words
from anchorlens.text.usage import Usage
from pages.shared import text
from pages.shared.sentences import PLACES
from pages.shared.view import View

MAX_CHOICES = 12


def choose_usages(
    view: View, typed: list[str], language: Language | None, examples: Collection[str] = ()
) -> list[Usage] | None:
    """One usage for each sentence, asking where there is a choice. None while the visitor has more to type.

    Added boxes that are still empty are left out. `examples` are sentences that the visitor did not write.
    With no language, words are found as in English, and a text in any script is welcome.
    """
    while len(typed) > 2 and not typed[-1].strip():
        typed = typed[:-1]
    for number, sentence in enumerate(typed, 1):
        text.check_length(sentence, f"Sentence {number}")
        if not sentence.strip():
            st.info(f"Sentence {number} is empty. Type a sentence there, and press Enter.", icon=":material/edit:")
            return None
    if language and (mismatch := language.mismatch(" ".join(typed))):
        advice = f"This model's transform was fitted on {language.name}, so its cosines may mean little here."
        st.warning(for_markdown(f"{mismatch} {advice}"), icon=":material/translate:")
    sentences = read_sentences(typed)
    try:
        candidates = shared_words(sentences, language or ENGLISH)[:MAX_CHOICES]
    except AnchorlensError:
        left_over = [number for number, sentence in enumerate(typed, 1) if sentence in examples]
        if not left_over or _is_added_to_an_example(left_over, len(typed)):
            raise
        st.info(
            f"Sentence {left_over[0]} still holds the example. Type your own there too, with the word to compare.",
            icon=":material/edit:",
        )
        return None

    usages = _choose_places(view, _choose_word(view, candidates, sentences, language or ENGLISH))
    if any(isinstance(sentence, str) for sentence in sentences):  # some sentence had no brackets
        words = ", ".join(f"**{isolated(for_markdown(usage.word))}**" for usage in usages)
        st.caption(f"Comparing {words}. Brackets choose another word.")
    return usages


def _is_added_to_an_example(left_over: list[int], count: int) -> bool:
    return left_over == list(range(1, count)) and count > 2


def _choose_word(
    view: View, candidates: list[SharedWord], sentences: Sequence[Usage | str], language: Language
) -> SharedWord:
    """A word that was chosen stays chosen, even if an added sentence lacks it."""
    by_word = {candidate.word: candidate for candidate in candidates}
    options = list(by_word)
    chosen = view.get("word")
    lacking = _sentences_lacking(chosen, sentences, language) if chosen and chosen not in by_word else []
    if lacking and lacking[0] > 2:
        options.insert(0, chosen)
    if len(options) == 1:
        return candidates[0]
    word = view.select(
        st.radio, "Which shared word?", "word", options, " ".join(PLACES), format_func=for_markdown, horizontal=True
    )
    if word not in by_word:
        raise AnchorlensError(f"Sentence {lacking[0]} has no form of “{word}”. Change it, or choose another word.")
    return by_word[word]


def _sentences_lacking(word: str, sentences: Sequence[Usage | str], language: Language) -> list[int]:
    """Their numbers, or none if any sentence marks its word."""
    if any(isinstance(sentence, Usage) for sentence in sentences):
        return []
    return [number for number, sentence in enumerate(sentences, 1) if not occurrences(word, str(sentence), language)]


def _choose_places(view: View, word: SharedWord) -> list[Usage]:
    usages = []
    for number, places in enumerate(word.occurrences, 1):
        labels = {order: _in_context(order, usage) for order, usage in enumerate(places[:MAX_CHOICES], 1)}
        order = 1
        if len(labels) > 1:
            question = f"Sentence {number} has the word {len(places)} times. Which one?"
            order = view.select(st.radio, question, PLACES[number - 1], labels, format_func=labels.get, horizontal=True)
        usages.append(places[order - 1])
    return usages


def _in_context(order: int, usage: Usage) -> str:
    left, word, right = markup.shortened(usage, 18)
    context = f"{for_markdown(left)} **{for_markdown(word)}** {for_markdown(right)}"
    return f"({order}) {isolated(context)}"
