import csv
import io
from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import binomtest
from sklearn.metrics import adjusted_rand_score

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.collection import Collection
from anchorlens.evaluation.system import System
from anchorlens.teaching.usages import encode_starter_usages, starter_table
from anchorlens.text.concordance import Concordance, Hit
from anchorlens.text.languages import get_language
from anchorlens.text.usage import as_usage
from anchorlens.words.embedding import usage_vectors
from anchorlens.words.meanings import Meanings
from anchorlens.words.senses import SenseTree
from anchorlens.words.word_study import Groups, WordStudy, senses_by_group
from anchorlens.words.wording import small_groups_notice


def study_of(system, word):
    found = Collection(starter_table()).search([word])[word]
    return WordStudy(Meanings(system, lambda usages: np.array([one.vector for one in system.encode(usages)])), found)


@pytest.mark.parametrize("alpha", [0, 0.3, 0.5])
def test_the_lens_finds_three_senses_of_plant_and_one_of_oxygen(system, alpha):
    plant, oxygen = (encode_starter_usages(system, word) for word in ("plant", "oxygen"))
    lens = anchorlens.load(alpha=alpha)
    table = lens.senses([usage.marked for usage in plant.usages], count=3)
    assert (list(table.usage), table.sense.dtype.kind) == ([usage.marked for usage in plant.usages], "i")
    assert adjusted_rand_score(plant.senses, table.sense) > 0.7
    assert (table.name.nunique(), any("plant" in name for name in table.name)) == (3, False)
    assert set(lens.senses([usage.marked for usage in oxygen.usages]).sense) == {1}


def test_a_chosen_number_gives_scipys_clusters(system):
    raw = encode_starter_usages(system, "spring").vectors[3:10]
    merges = linkage(system.into("after", raw), "average", "cosine")
    for count in range(1, 8):
        assert adjusted_rand_score(SenseTree(system, raw).senses(count), fcluster(merges, count, "maxclust")) == 1


def test_a_stray_usage_is_no_sense_and_the_commonest_is_first(system):
    bank = encode_starter_usages(system, "bank").vectors
    stray = encode_starter_usages(system, "sneeze").vectors[:1]
    tree = SenseTree(system, np.vstack([bank[:6], stray, *[bank[6:]] * 5]))
    assert (tree.chosen_count, set(tree.senses()[:6]), set(tree.senses()[7:])) == (2, {2}, {1})
    assert [tree.senses(count).max() for count in (1, 3, 37)] == [1, 3, 37]
    assert SenseTree(system, np.vstack([bank, stray])).chosen_count == 2


@pytest.mark.parametrize(
    ("size", "count", "message"), [(2, None, "at least 3"), (4, 5, "cannot have"), (4, 0, "1 or more")]
)
def test_too_few_usages_get_a_sentence(system, size, count, message):
    with pytest.raises(AnchorlensError, match=message):
        SenseTree(system, encode_starter_usages(system, "bank").vectors[:size]).senses(count)


def test_new_usages_join_a_corrected_sense_only_if_it_is_near(system):
    study = study_of(system, "bank")
    names = study.corrected_names("after", {usage.key: "=money" for usage in study.usages[:3]})
    assert names == ["=money"] * 6 + study.found_names("after")[6:]
    exported = list(csv.DictReader(io.StringIO(study.csv(names, "after", None, study.groups("")))))
    assert [(row["sense"], row["label"]) for row in exported[:1]] == [("'=money", "financial firm")]


def test_a_word_with_no_anchor_gets_one(system):
    study = study_of(system, "giraffe")
    assert (study.has_anchor, study_of(system, "bank").has_anchor) == (False, True)
    nearest = (
        system.anchors("after")
        @ system.into("after", study.raw.mean(0))
        / np.linalg.norm(system.anchors("after"), axis=1)
    )
    assert study.own_anchor().after[0].word == system.bundle.anchors.words[nearest.argmax()]


def test_shares_by_group_and_a_group_of_one():
    counts = senses_by_group("aabb", Groups(["part 10", "part 2", "part 2", ""], {"part 2": None, "part 10": None}))
    assert list(counts.items()) == [("part 2", {"a": 1, "b": 1}), ("part 10", {"a": 1})]
    assert small_groups_notice(counts).startswith("The group “part 10” has only 1 usage")


@pytest.mark.parametrize("on_disk", [False, True])
def test_stopped_encoding_is_taken_up_where_it_stopped(tiny_bundle, monkeypatch, on_disk):
    system = System(open_bundle(tiny_bundle))
    usages = [as_usage(f"A [dog] {number} {on_disk}.") for number in range(70)]
    expected = [embedding.vector for embedding in system.model.encode_uncached(usages)]
    asked, encode = [], system.model.encode_uncached
    monkeypatch.setattr(system.model, "encode_uncached", lambda new, *more: asked.extend(new) or encode(new, *more))
    with pytest.raises(ZeroDivisionError):
        usage_vectors(system, usages, lambda _: 1 / 0, on_disk)
    np.testing.assert_allclose(usage_vectors(system, usages, lambda _: None, on_disk), expected, atol=1e-5)
    assert len(asked) == 70


def test_with_no_threshold_senses_part_by_the_words_own_cosines(tiny_bundle):
    bundle = open_bundle(tiny_bundle)
    bundle.language = get_language("fr")
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(2, 16))
    for rows, expected in ((np.arange(40) % 2, 2), (np.zeros(40, int), 1)):
        raw = centres[rows] + 0.2 * rng.normal(size=(40, 16))
        assert SenseTree(System(bundle), raw, "raw").chosen_count == expected


def test_a_share_has_about_the_binomial_interval(system):
    usages = [as_usage(f"A [dog] {number}.") for number in range(200)]
    hits = [Hit(usage, row, {"year": str(1900 + row // 100)}) for row, usage in enumerate(usages)]
    study = WordStudy(Meanings(system, lambda _: np.eye(200, 768, dtype="f")), Concordance("any", hits, Counter()))
    names = ["new" if row >= 170 else "old" for row in range(200)]
    none, some = study.shares(names, study.groups("year"))["new"]
    assert (some.value, some.low, some.high) == pytest.approx((0.3, *binomtest(30, 100).proportion_ci()), abs=0.02)
    assert none.value == 0 < none.high
