"""Telling whether two words are forms of one word."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from anchorlens.text.languages import ENGLISH, Language
from anchorlens.text.usage import Usage

# English past forms that are words in their own right too. The dictionary gives only one of the two.
_ALSO_PAST = {
    "bit": "bite", "bore": "bear", "bound": "bind", "broke": "break", "fell": "fall", "felt": "feel",
    "found": "find", "ground": "grind", "lay": "lie", "left": "leave", "lit": "light", "rose": "rise",
    "saw": "see", "shook": "shake", "shot": "shoot", "spoke": "speak", "stole": "steal", "wound": "wind",
}  # fmt: skip
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")  # "caring" is not from "car"


@lru_cache(maxsize=200_000)
def lemma_of(word: str, language: Language = ENGLISH) -> str:
    """The dictionary's base form, in lower case. Without a dictionary it is the word itself, and so is "saw"."""
    import simplemma

    if not language.lemmatizer_codes or ("en" in language.codes and word.lower() in _ALSO_PAST):
        return language.lower(word)
    return language.lower(simplemma.lemmatize(language.lower(word), lang=language.lemmatizer_codes))


@lru_cache(maxsize=50_000)
def forms_of(word: str, language: Language = ENGLISH) -> frozenset[str]:
    """The word in lower case, and the base forms that it may have. Forms of one word share an entry."""
    import simplemma

    lower = language.lower(word)
    forms = {lower}
    for code in language.lemmatizer_codes:
        forms.add(language.lower(simplemma.lemmatize(lower, lang=code)))
    if "en" in language.codes:
        forms.add(_ALSO_PAST.get(lower, lower))
        forms.update(base for base in _regular_bases(lower) if len(base) > 2 and simplemma.is_known(base, lang="en"))
    return frozenset(forms)


@lru_cache(maxsize=256)
def inflections(words: tuple[str, ...], language: Language = ENGLISH) -> dict[str, set[str]]:
    """Every form of each word, in lower case. A word with none of its own, such as "planes", gets its base form's."""
    lemmas = {word: lemma_of(word, language) for word in words}
    listed = _listed_forms({*lemmas.values(), *map(language.lower, lemmas)}, language)
    found = {}
    for word, lemma in lemmas.items():
        has_own_forms = bool(listed[language.lower(word)] - {language.lower(word)})
        looks_like_lemma = language.lower(word)[:3] == lemma[:3]  # someone who asks for "été" does not want "être"
        base = lemma if looks_like_lemma and not has_own_forms else language.lower(word)
        found[word] = {language.lower(word), base} | listed[base]
        if "en" in language.codes:
            found[word] |= {form for form in _english_candidates(base) if base in forms_of(form, language)}
    return found


def _listed_forms(bases: set[str], language: Language) -> dict[str, set[str]]:
    """The dictionary leads from a form to its base, so all of it is read, once for all the bases."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    listed: dict[str, set[str]] = {base: set() for base in bases}
    for code in language.lemmatizer_codes:
        for form, base in DefaultDictionaryFactory().get_dictionary(code).items():
            if language.lower(base) in listed and not re.search(
                "['’]", form
            ):  # not "mouse's", in which "mouse" is found
                listed[language.lower(base)].add(language.lower(form))
    return listed


def _english_candidates(base: str) -> Iterator[str]:
    """Spellings that the dictionary may file under another word, as it does "leaves" and "building"."""
    yield base + "s"
    for stem in (base, base.removesuffix("e"), base + base[-1:]):
        yield stem + "ed"
        yield stem + "ing"
    yield from (past for past, present in _ALSO_PAST.items() if present == base)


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


def shared_forms(words: Iterable[str], language: Language = ENGLISH) -> dict[str, str]:
    """For each word as written, the one of its forms that most of the words have. So "saw" alone is not "see"."""
    counts = Counter(words)
    shared: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for word, count in counts.most_common():
        shared.update(dict.fromkeys(forms_of(word, language), count))
        spellings.setdefault(language.lower(word), word)
    chosen = {}
    for word in counts:
        forms = [language.lower(word), *sorted(forms_of(word, language))]
        form = max(forms, key=shared.__getitem__)
        chosen[word] = spellings.get(form, form)
    return chosen


def in_shared_form(usages: Sequence[Usage], language: Language = ENGLISH) -> list[Usage]:
    """With the lemma in each target's place (Laicher et al. 2021), since vectors part plural from singular first."""
    forms = shared_forms((usage.word for usage in usages), language)
    return [usage.with_word(forms[usage.word]) for usage in usages]
