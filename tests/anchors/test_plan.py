import random
from collections import Counter

import numpy as np
import pytest

from anchorlens import AnchorlensError
from anchorlens.anchors import candidates
from anchorlens.anchors import plan as planning
from anchorlens.anchors.plan import Budget, make_plan
from anchorlens.datasets.corpus import find_corpus


def one_token_a_word(texts, spans):
    return np.array([len(text.split()) for text in texts])


def plan_of(tmp_path, lines, words=1000, contexts=3, max_tokens=None):
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    return make_plan(
        find_corpus([tmp_path / "corpus.txt"]),
        words,
        contexts,
        max_tokens and Budget(max_tokens, one_token_a_word),
    )


def zipf_lines(seed, count):
    rng = random.Random(seed)
    words = [a + b + c for a in "bcdfgh" for b in "aeiou" for c in "klmnp"]
    weights = [1 / rank**1.5 for rank in range(1, len(words) + 1)]
    return [" ".join(rng.choices(words, weights, k=rng.randint(2, 50))) for _ in range(count)]


@pytest.mark.parametrize("seed", range(5))
def test_every_word_gets_all_its_contexts_up_to_the_cap(tmp_path, seed):
    lines = zipf_lines(seed, 300)
    counts = Counter(" ".join(lines).split())
    plan = plan_of(tmp_path, lines, words=100, contexts=7)
    expected = sorted(counts, key=lambda word: (-counts[word], word))[:100]
    assert plan.vocabulary.words == expected
    assert np.bincount(plan.word).tolist() == [min(7, counts[word]) for word in expected]

    nothing = np.zeros(len(plan.word), dtype=bool)
    window = plan.window(plan.unfinished(nothing), nothing)
    spans, usages = window.split({})[0], window.usages
    found = [spans.texts[i][a:b] for i, a, b in zip(spans.text, spans.start, spans.end, strict=True)]
    assert found == [expected[word] for word in plan.word[usages]]


def test_a_budget_goes_to_words_that_lack_contexts(tmp_path):
    common, rare = "a b c d e f g h", "i j k l m n o p"
    plan = plan_of(tmp_path, [common] * 50 + [rare] + [common] * 50, contexts=100, max_tokens=23)
    assert [plan.sentence(i) for i in range(len(plan.text_bounds) - 1)] == [common, rare]


def test_full_sentences_come_before_headings(tmp_path):
    assert plan_of(tmp_path, ["z", "a b c d e f g z"], contexts=1).sentence(0) == "a b c d e f g z"


def test_the_pool_stops_growing_with_the_corpus(tmp_path):
    sizes = []
    for repeats in (1, 10):
        (tmp_path / "corpus.txt").write_text("\n\n".join(zipf_lines(0, 1500) * repeats))
        corpus = find_corpus([tmp_path / "corpus.txt"])
        with (tmp_path / "spool").open("w+b") as spool:
            sizes.append(len(candidates.find_candidates(corpus, 20, 5, spool, tmp_path, lambda _: None).ids))
    assert sizes[1] < 1.5 * sizes[0]


def test_case_is_kept_and_numbers_are_no_anchors(tmp_path):
    assert plan_of(tmp_path, ["Play play play in 1999, the 2nd"]).vocabulary.words == [
        "play",
        "Play",
        "in",
        "the",
    ]


def test_nothing_to_plan_is_an_error(tmp_path):
    with pytest.raises(AnchorlensError, match="no words"):
        plan_of(tmp_path, ["12 34"])
    with pytest.raises(AnchorlensError, match="too small"):
        plan_of(tmp_path, ["a b c"], max_tokens=2)


@pytest.mark.parametrize("files", [1, 6])
def test_the_plan_is_the_same_however_the_work_is_shared(tmp_path, monkeypatch, files):
    for number in range(files):
        (tmp_path / f"{number}.txt").write_text("\n\n".join(zipf_lines(number, 1200 // files)))
    corpus = find_corpus([tmp_path])
    alone = make_plan(corpus, 100, 3)
    monkeypatch.setattr(candidates, "process_count", lambda *_: 2)
    monkeypatch.setattr(candidates, "BLOCK_SENTENCES", 70)
    monkeypatch.setattr(planning, "MIN_WORDS_TO_COMPILE", 0 if files == 1 else np.inf)
    shared = make_plan(corpus, 100, 3)
    assert shared.vocabulary.words == alone.vocabulary.words
    for name in ("text", "text_bounds", "usage_bounds", "position", "word"):
        np.testing.assert_array_equal(getattr(shared, name), getattr(alone, name))
