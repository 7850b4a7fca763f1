"""Finding the words that changed, with no list: screen all by their anchors, then study the shortlist in full.

The two steps read different documents, so the choice of the shortlist does not flatter its p-values.
"""

import io
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from anchorlens.anchors.candidates import Candidates, Vocabulary
from anchorlens.anchors.plan import Budget, choose_sentences
from anchorlens.datasets.collection import Collection, half_of
from anchorlens.datasets.corpus import left_out_notice
from anchorlens.datasets.text_tables import Passage
from anchorlens.encoders.cache import CachedEncoder
from anchorlens.errors import AnchorlensError, warn
from anchorlens.io.progress import note, progress_bar
from anchorlens.text.concordance import Reservoir
from anchorlens.text.forms import lemma_of
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.text.words import can_be_anchor, sentences_of, word_spans, words_of
from anchorlens.vectors import unit
from anchorlens.words.change import MIN_DOCUMENTS, Group, RankedWord
from anchorlens.words.meanings import Meanings

MIN_TOKENS = 10_000
TOKENS_A_WORD = 350  # of the whole budget, for each word that is screened
TOKENS_A_SAMPLED_SENTENCE = 5  # which leaves the screening about ten sentences to choose each of its own from
MIN_COUNT = 20  # in each corpus
CONTEXTS = 50  # for an anchor
MAX_SHORTLIST = 100


@dataclass
class _Corpus:
    """What one pass finds: each lemma's count, some documents, and a sample of sentences with their passages."""

    sentences: Reservoir[tuple[str, Passage]]
    lemmas: Counter[str] = field(default_factory=Counter)
    documents: set[Hashable] = field(default_factory=set)


def discover(
    sides: Sequence[Collection], meanings: Meanings, cache: CachedEncoder, space: str, tokens: int, usages: int
) -> tuple[list[RankedWord], dict[str, float]]:
    """The shortlist's ranking, and every screened word's shift, largest first. The cache lets a second call resume."""
    if tokens < MIN_TOKENS:
        raise AnchorlensError(f"Finding the words that changed needs at least {MIN_TOKENS:,} tokens, not {tokens:,}.")
    language = meanings.system.language
    first, second = corpora = [_read(side, tokens // TOKENS_A_SAMPLED_SENTENCE) for side in sides]
    words = [word for word, count in (first.lemmas & second.lemmas).most_common() if count >= MIN_COUNT]
    words = words[: tokens // TOKENS_A_WORD]
    if not words:
        raise AnchorlensError(f"No word occurs {MIN_COUNT} times in each corpus. Give more text, or a list of --words.")
    few_documents = min(len(first.documents), len(second.documents)) < 2 * MIN_DOCUMENTS
    by_line = few_documents or sides[0].independent

    anchors = []
    for corpus, name in zip(corpora, ("first", "second"), strict=True):
        sentences = [sentence for sentence, passage in corpus.sentences.items() if half_of(passage, by_line) == 0]
        chosen = _chosen_usages(sentences, words, Budget(tokens // 3, cache.encoder.cost), language)
        sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(1))
        for chunk in cache.chunks(chosen, f"the {name} corpus's anchors"):
            vectors = unit(meanings.system.into(space, np.array([embedding.vector for embedding in chunk.values()])))
            for usage, vector in zip(chunk, vectors, strict=True):
                sums[usage.word] = sums[usage.word] + np.append(vector, 1)
        anchors.append(dict(sums))
    shifts = anchor_shifts(anchors[0], anchors[1], language)

    shortlist = list(shifts)[:MAX_SHORTLIST]
    old, new = (replace(side, half=1, independent=by_line).search(shortlist, usages) for side in sides)
    groups: dict[str, tuple[Group, Group]] = {}
    left = tokens // 3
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


def _read(collection: Collection, sample_size: int) -> _Corpus:
    corpus = _Corpus(Reservoir(sample_size))
    language = collection.language
    counts: Counter[str] = Counter()
    left_out: list[str] = []
    with progress_bar("Counting words", collection.size, "B") as bar:
        for passage in collection.passages(left_out, bar.update):
            text = passage.text if isinstance(passage.text, str) else passage.text.text
            counts.update(words_of(text, language))
            if len(corpus.documents) < 2 * MIN_DOCUMENTS:
                corpus.documents.add(passage.document)
            for sentence in sentences_of(text, language):
                corpus.sentences.offer((sentence, passage))
    if left_out:
        warn(left_out_notice(left_out))
    for word, count in counts.items():
        if count > 1 and can_be_anchor(word):
            corpus.lemmas[lemma_of(word, language)] += count
    return corpus


def _chosen_usages(sentences: list[str], words: list[str], budget: Budget, language: Language) -> list[Usage]:
    """The sentences are chosen as a build chooses them, so that one pass serves as many of the words as it can."""
    spans = {sentence: found for sentence in sentences if (found := word_spans(sentence, language))}
    sentences = list(spans)
    id_of = {word: index for index, word in enumerate(words)}
    forms = [sentence[start:end] for sentence in sentences for start, end in spans[sentence]]
    ids = np.array([id_of.get(lemma_of(form, language), len(words)) for form in forms], np.int32)
    bounds = np.cumsum([0, *map(len, spans.values())])
    texts = [sentence.encode() for sentence in sentences]
    vocabulary = Vocabulary(words, np.bincount(ids), len(ids))
    candidates = Candidates(vocabulary, ids, bounds, io.BytesIO(b"".join(texts)), np.cumsum([0, *map(len, texts)]))
    chosen, counted = choose_sentences(candidates, CONTEXTS, budget)
    usages = []
    for index in chosen.tolist():
        places = np.flatnonzero(counted[bounds[index] : bounds[index + 1]])
        usages += [Usage(sentences[index], *spans[sentences[index]][place]) for place in places]
    return usages


def anchor_shifts(
    first: Mapping[str, np.ndarray], second: Mapping[str, np.ndarray], language: Language
) -> dict[str, float]:
    """How far each lemma's anchor moved, squared, over what chance gives with so many usages. It is 1 by chance.

    Each form has its sum of unit vectors and then their number. A form is only set against itself.
    """
    moves: dict[str, list[tuple[np.ndarray, float, float, float]]] = defaultdict(list)
    for form in sorted(first.keys() & second.keys()):
        old, new = first[form], second[form]
        total, count = old[:-1] + new[:-1], old[-1] + new[-1]
        weight = old[-1] * new[-1] / count
        move = weight * (new[:-1] / new[-1] - old[:-1] / old[-1])
        moves[lemma_of(form, language)].append((move, weight, count - total @ total / count, count - 1))
    shifts = {}
    for lemma, parts in moves.items():
        move, weight, scatter, freedom = (np.sum(column, axis=0) for column in zip(*parts, strict=True))
        shifts[lemma] = float(move @ move / (weight * max(scatter, 1e-9) / freedom))
    return dict(sorted(shifts.items(), key=lambda entry: -entry[1]))
