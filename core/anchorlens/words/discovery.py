"""Finding the words that changed, with no list: screen all in rounds, then study the shortlist in full.

The two steps read different documents, so the choice of the shortlist does not flatter its p-values.
"""

import io
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from anchorlens.anchors.candidates import Candidates, Vocabulary
from anchorlens.anchors.plan import Budget, choose_sentences
from anchorlens.datasets.collection import Collection, half_of
from anchorlens.datasets.corpus import left_out_notice
from anchorlens.datasets.text_tables import Passage
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, warn
from anchorlens.evaluation.system import System
from anchorlens.io.progress import note, progress_bar
from anchorlens.text.concordance import Reservoir
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.text.words import can_be_anchor, sentences_of, word_spans, words_of
from anchorlens.vectors import unit
from anchorlens.words.change import MIN_DOCUMENTS, NEIGHBOURS, Group, RankedWord, usage_gaps
from anchorlens.words.meanings import Meanings

MIN_TOKENS = 10_000
TOKENS_A_WORD = 600  # of the whole budget, for each word that is screened
TOKENS_A_SAMPLED_SENTENCE = 2  # which leaves some thirty to choose each sentence from
MIN_COUNT = 20  # in each corpus
CONTEXTS = 50  # the most that a word gains in a round
# Each round's share of the tokens, and the share of its words that go on. The shortlist gets the rest of the tokens.
ROUNDS = ((0.5, 1 / 6), (0.17, 1 / 3), (0.11, 1 / 2))
MIN_KEPT = 10
MIN_SPLIT_DOCUMENTS = 4 * MIN_DOCUMENTS  # with fewer, lines are split instead, and there are no p-values

Pool = dict[str, str]  # sentences to choose from, each with its document
Sample = dict[str, list[tuple[str, str, np.ndarray]]]  # for each lemma: its usages' forms, documents and vectors


@dataclass
class _Corpus:
    """What one pass finds: each lemma's count, some documents, and a sample of sentences with their passages."""

    sentences: Reservoir[tuple[str, Passage]]
    lemmas: Counter[str] = field(default_factory=Counter)
    documents: set[Hashable] = field(default_factory=set)


def discover(
    sides: Sequence[Collection], meanings: Meanings, cache: CachedEncoder, space: str, tokens: int, usages: int
) -> tuple[list[RankedWord], dict[str, float]]:
    """The shortlist's ranking, and every screened word's shift, likeliest first. A second call resumes."""
    if tokens < MIN_TOKENS:
        raise AnchorlensError(f"Finding the words that changed needs at least {MIN_TOKENS:,} tokens, not {tokens:,}.")
    first, second = corpora = [_read(side, tokens // TOKENS_A_SAMPLED_SENTENCE) for side in sides]
    words = [word for word, count in (first.lemmas & second.lemmas).most_common() if count >= MIN_COUNT]
    words = words[: tokens // TOKENS_A_WORD]
    if not words:
        raise AnchorlensError(f"No word occurs {MIN_COUNT} times in each corpus. Give more text, or a list of --words.")
    few_documents = min(len(first.documents), len(second.documents)) < MIN_SPLIT_DOCUMENTS
    by_line = few_documents or sides[0].independent

    pools = []
    for side, corpus in enumerate(corpora):
        screened = [(text, passage) for text, passage in corpus.sentences.items() if half_of(passage, by_line) == 0]
        pools.append({text: repr((side, text if by_line else passage.document)) for text, passage in screened})
    shortlist, shifts = _screen(pools, words, meanings.system, cache, tokens)
    old, new = (replace(side, half=1, independent=by_line).search(shortlist, usages) for side in sides)
    groups: dict[str, tuple[Group, Group]] = {}
    left = int(tokens * (1 - sum(share for share, _ in ROUNDS)))
    for word in shortlist:
        pair = [Group.found(found[word]) for found in (old, new)]
        texts = [usage.text for group in pair for usage in group.usages]
        left -= int(cache.encoder.cost(texts, np.ones(len(texts), int)).sum())
        if left < 0 and groups:
            break
        if few_documents and not sides[0].independent:
            pair = [replace(group, documents=[None] * len(group.usages)) for group in pair]
        groups[word] = (pair[0], pair[1])
    note(f"{len(shifts):,} words were screened. The {len(groups)} that moved most are now studied in other documents.")
    return meanings.ranking(groups, space), shifts


def _screen(
    pools: list[Pool], words: list[str], system: System, cache: CachedEncoder, tokens: int
) -> tuple[list[str], dict[str, float]]:
    """Each round reads new sentences for the words that are left. Returns those of the last, and all words' shifts."""
    samples: list[Sample] = [defaultdict(list), defaultdict(list)]
    shifts: dict[str, float] = {}
    for number, (share, kept_share) in enumerate(ROUNDS, 1):
        budget = Budget(int(share * tokens / 2), cache.encoder.cost)
        for pool, sample, name in zip(pools, samples, ("first", "second"), strict=True):
            chosen = _chosen_usages(list(pool), words, budget, system.language)
            for chunk in cache.chunks(chosen, f"the {name} corpus, round {number} of {len(ROUNDS)}"):
                vectors = unit(system.into("before", np.array([embedding.vector for embedding in chunk.values()])))
                for usage, vector in zip(chunk, vectors, strict=True):
                    sample[lemma_of(usage.word, system.language)].append((usage.word, pool[usage.text], vector))
            for usage in chosen:
                pool.pop(usage.text, None)
        ranked = _by_movement(words, samples[0], samples[1])
        shifts = ranked | {word: shift for word, shift in shifts.items() if word not in ranked}
        words = list(ranked)[: max(int(kept_share * len(ranked)), MIN_KEPT)]
    return words, shifts


def _by_movement(words: list[str], first: Sample, second: Sample) -> dict[str, float]:
    """The words' anchor shifts. A rare new sense moves an anchor little, so novelty counts as much in their order."""
    words = [
        word for word in words if all(len({one[1] for one in side[word]}) > NEIGHBOURS for side in (first, second))
    ]
    if not words:
        raise AnchorlensError("Too few usages could be read to compare any word. Give more text, or more tokens.")
    measures = []
    for word in words:
        forms, documents, vectors = (np.array(column) for column in zip(*first[word], *second[word], strict=True))
        in_first = np.arange(len(forms)) < len(first[word])
        units = np.unique(documents, return_inverse=True)[1]
        gaps = usage_gaps(vectors, units, in_first[None])[0]
        novelty = max(gaps[in_first].mean(), gaps[~in_first].mean())
        measures.append((anchor_shift(forms, units, vectors, in_first), novelty))
    scores = (measures / np.maximum(np.std(measures, axis=0), 1e-9)).sum(axis=1)
    return {words[row]: measures[row][0] for row in np.argsort(-scores, kind="stable")}


def _read(collection: Collection, sample_size: int) -> _Corpus:
    corpus = _Corpus(Reservoir(sample_size))
    language = collection.language
    counts: Counter[str] = Counter()
    left_out: list[str] = []
    with progress_bar("Counting words", collection.size, "B") as bar:
        for passage in collection.passages(left_out, bar.update):
            text = passage.text if isinstance(passage.text, str) else passage.text.text
            counts.update(words_of(text, language))
            if len(corpus.documents) < MIN_SPLIT_DOCUMENTS:
                corpus.documents.add(passage.document)
            for sentence in sentences_of(text, language):
                corpus.sentences.offer((sentence, passage))
    if left_out:
        warn(left_out_notice(left_out))
    for word, count in counts.items():
        if count > 1 and can_be_anchor(word) and (len(word) > 2 or not word.isascii()):
            corpus.lemmas[lemma_of(word, language)] += count
    return corpus


def _chosen_usages(sentences: list[str], words: list[str], budget: Budget, language: Language) -> list[Usage]:
    """The sentences are chosen as a build chooses them, so that one pass serves as many of the words as it can."""
    forms = {sentence: found for sentence in sentences if (found := words_of(sentence, language))}
    sentences = list(forms)
    rows = {word: row for row, word in enumerate(words)}
    id_of = {form: rows.get(lemma_of(form, language), len(words)) for form in set(chain.from_iterable(forms.values()))}
    ids = np.array([id_of[form] for form in chain.from_iterable(forms.values())], np.int32)
    bounds = np.cumsum([0, *map(len, forms.values())])
    texts = [sentence.encode() for sentence in sentences]
    vocabulary = Vocabulary(words, np.bincount(ids), len(ids))
    candidates = Candidates(vocabulary, ids, bounds, io.BytesIO(b"".join(texts)), np.cumsum([0, *map(len, texts)]))
    chosen, counted = choose_sentences(candidates, CONTEXTS, budget)
    usages = []
    for index in chosen.tolist():
        places = np.flatnonzero(counted[bounds[index] : bounds[index + 1]])
        spans = word_spans(sentences[index], language)
        once_each = {ids[bounds[index] + place]: place for place in places}
        usages += [Usage(sentences[index], *spans[place]) for place in once_each.values()]
    return usages


def anchor_shift(forms: np.ndarray, units: np.ndarray, vectors: np.ndarray, in_first: np.ndarray) -> float:
    """How far a word's anchor moved, squared, over what chance gives with so many documents. So it is 1 by chance.

    Each form's mean is taken away first, so that more plurals are no movement. Each document counts once.
    """
    residuals = vectors.astype(np.float64)
    for form in set(forms):
        residuals[forms == form] -= residuals[forms == form].mean(axis=0)
    old, new = (
        np.array([residuals[units == one].mean(0) for one in set(units[side])]) for side in (in_first, ~in_first)
    )
    move = new.mean(axis=0) - old.mean(axis=0)
    by_chance = np.vstack([old, new]).var(axis=0, ddof=1).sum() * (1 / len(old) + 1 / len(new))
    return float(move @ move / max(by_chance, 1e-12))
