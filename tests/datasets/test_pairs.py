import io
import zipfile
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from anchorlens import AnchorlensError
from anchorlens.datasets.starter import starter_pairs, starter_usages
from anchorlens.datasets.wic import WIC, accept_upload, read_wic
from anchorlens.evaluation.thresholds import best_threshold
from anchorlens.statistics import auc
from anchorlens.text.forms import forms_of
from support import WIC_ZIP, needs_wic


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def wic_like(row, label="T"):
    return zipped(
        {
            f"{s}/{s}.{part}.txt": text
            for s in ("train", "dev", "test")
            for part, text in (("data", row), ("gold", label))
        }
    )


def test_starter_sentences_mark_their_word_and_pairs_are_balanced():
    usages, pairs = starter_usages(), starter_pairs().pairs
    assert all(labelled.word in forms_of(labelled.usage.word) for labelled in usages)
    senses = Counter(word for word, _ in {(labelled.word, labelled.sense) for labelled in usages})
    assert sum(n > 1 for n in senses.values()) >= 40
    assert sum(n == 1 for n in senses.values()) >= 15
    label_of = {labelled.usage: (labelled.word, labelled.sense) for labelled in usages}
    assert len(label_of) == len(usages) >= 600
    assert all(pair.same == (label_of[pair.first] == label_of[pair.second]) for pair in pairs)
    assert len({(pair.first, pair.second) for pair in pairs}) == len(pairs) == 2 * sum(pair.same for pair in pairs)


@pytest.mark.parametrize("seed", range(5))
def test_threshold_and_auc_match_brute_force_and_sklearn(seed):
    rng = np.random.default_rng(seed)
    same = rng.random(200) < 0.5
    cosines = rng.normal(0.3 + 0.2 * same, 0.15).round(2)
    best = max((step / 100 for step in range(-100, 101)), key=lambda t: sum((cosines >= t) == same))
    assert best_threshold(cosines, same) == best
    assert auc(cosines, same) == pytest.approx(roc_auc_score(same, cosines))


def test_the_indexed_occurrence_is_used_even_after_a_double_space():
    pair = read_wic(wic_like("play\tV\t3-0\tWe  play and play .\tPlayed out .\r\n")).pairs[0]
    assert (pair.first.marked, pair.second.word, pair.same, pair.doubt) == (
        "We  play and [play] .",
        "Played",
        True,
        None,
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"not a zip", "not a readable zip"),
        (zipped({"a.txt": "a"}), "no train.data.txt"),
        (wic_like("play\tV\t9-0\tWe play\tPlay"), "train, line 1, points at token 9"),
        (wic_like("play\tV\t1-0\tWe play\tPlay", "maybe"), "train, line 1"),
        (wic_like("play\tV\t1-0\tWe play\tPlay"), "not those of WiC 1.0"),
    ],
    ids=range(5),
)
def test_a_wrong_upload_names_the_cause_and_is_not_kept(tmp_path, data, message):
    with pytest.raises(AnchorlensError, match=message):
        accept_upload(data)
    assert not (tmp_path / "data").exists()


def test_wic_has_its_published_sizes_and_one_doubtful_row(public_data):
    wic = WIC.load()
    assert Counter(wic.split.tolist()) == {"train": 5428, "dev": 638, "test": 1400}
    assert wic.same.mean() == 0.5
    assert [(pair.split, pair.line) for pair in wic.pairs if pair.doubt] == [("train", 1557)]


@needs_wic
@pytest.mark.parametrize("repacked", [False, True])
def test_an_upload_is_kept_for_next_time(repacked):
    data = WIC_ZIP.read_bytes()
    if repacked:
        with zipfile.ZipFile(WIC_ZIP) as archive:
            data = zipped({f"WiC/{name}": archive.read(name).replace(b"\n", b"\r\n") for name in archive.namelist()})
    assert accept_upload(data).digest == WIC.load().digest
