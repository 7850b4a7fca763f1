import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr

from anchorlens import AnchorlensError
from anchorlens.bundle.scores import Scores
from anchorlens.cli.main import main
from anchorlens.datasets.benchmarks import BENCHMARKS, PAIR_DATASETS
from anchorlens.datasets.pairs import Pair, PairSet
from anchorlens.datasets.rated import SCWS, read_cosimlex, read_scws, read_usim
from anchorlens.encoders.encoder import Encoder
from anchorlens.evaluation.metrics import benchmark_score
from anchorlens.statistics import spearman
from anchorlens.text.usage import as_usage
from support import PUBLIC_DATA, run_failing, run_json

COSIMLEX = (
    "word1\tword2\tcontext1\tcontext2\tsim1\tsim2\tword1_context1\tword2_context1\tword1_context2\tword2_context2\n"
    'cat\tdog\t"A <strong>dog</strong> saw <strong>cats</strong>\t<strong>Cat</strong>, <strong>dog</strong>'
    "\t1\t2\tcats\tdog\tCat\tdog\n"
)


def marked(pairs):
    return [(pair.first.marked, pair.second.marked, pair.label) for pair in pairs.pairs]


def test_each_reader_finds_its_targets():
    assert marked(read_usim(b"a  big run\t2\t3.5\trun.n 1\nRan off\t0\t3.5\trun.n 2")) == [
        ("a  big [run]", "[Ran] off", 3.5)
    ]
    assert marked(read_scws(b"1\tcat\tn\tdog\tn\tcat , a <b> cat </b> .\t<b> Dog </b> days\t4.5\t4\t5\n")) == [
        ("cat , a [cat] .", "[Dog] days", 4.5)
    ]
    assert marked(read_cosimlex(COSIMLEX.encode())) == [
        ('"A dog saw [cats]', '"A [dog] saw cats', 1), ("[Cat], dog", "Cat, [dog]", 2),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_usim, "a big run\t1\t3\trun.n 1\nrun\t0\t3\trun.n 2", "Usim, line 1.*not two usages of 'run'"),
        (read_usim, "run\t0\t3\trun.n 1", "Usim, line 1"),
        (read_scws, "1\tcat\tn\tdog\tn\t<b> cat </b>\t<b> cow </b>\t4", "SCWS, line 1.*holds 'dog'"),
        (read_cosimlex, COSIMLEX[:-9], "CoSimLex, line 2"),
    ],
    ids=range(4),
)
def test_a_bad_row_is_named(read, text, message):
    with pytest.raises(AnchorlensError, match=message):
        read(text.encode())


def test_published_sizes(public_data):
    assert [len(PAIR_DATASETS[name].load().pairs) for name in ("usim", "cosimlex", "scws")] == [1133, 2 * 340, 2003]


def test_the_scorers_reproduce_the_cosimlex_baseline(public_data):
    pairs = PAIR_DATASETS["cosimlex"].load()
    ratings = pairs.labels
    change, both = (np.loadtxt(PUBLIC_DATA / f"cosimlex/baseline_subtask{n}_en.tsv", skiprows=1) for n in (1, 2))
    baseline = Scores(np.c_[0 * change, change].ravel(), np.nan, None, None)
    assert benchmark_score(BENCHMARKS["cosimlex1"], pairs, baseline).value == pytest.approx(0.7125, abs=5e-5)
    # The shared task reported the harmonic mean of Pearson and Spearman; the paper reports Spearman.
    linear, ranked = pearsonr(both.ravel(), ratings).statistic, spearman(both.ravel(), ratings)
    assert 2 / (1 / linear + 1 / ranked) == pytest.approx(0.5731, abs=5e-5)


def test_spearman_matches_scipy_with_ties():
    first, second = np.random.default_rng(0).integers(6, size=(2, 80))
    assert spearman(first, second) == pytest.approx(spearmanr(first, second).statistic)


@pytest.mark.parametrize("copies", [1, 10])
def test_the_interval_is_the_binomial_one_however_often_a_words_pair_is_repeated(copies):
    usage, fixed = as_usage("[a]"), np.repeat(np.arange(400) < 100, copies)
    pairs = PairSet("x", tuple(Pair(str(i // copies), usage, usage, True, "test", i) for i in range(len(fixed))))
    old, new = (Scores(cosines, 0.5, None, None) for cosines in (0.0 * fixed, 1.0 * fixed))
    half = 1.96 * np.sqrt(0.25 * 0.75 / 400)
    gain = (benchmark_score(BENCHMARKS["wic"], pairs, new) - benchmark_score(BENCHMARKS["wic"], pairs, old)).estimate()
    assert (gain.low, gain.high) == pytest.approx((0.25 - half, 0.25 + half), abs=0.006)


def test_a_missing_dataset_is_skipped_and_a_damaged_one_is_an_error(
    public_data, file_server, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("ANCHORLENS_DATA", str(tmp_path))
    absent = replace(SCWS.files[0], urls=(f"{file_server[1]}/absent",))
    monkeypatch.setitem(BENCHMARKS, "scws", replace(BENCHMARKS["scws"], dataset=replace(SCWS, files=(absent,))))
    (tmp_path / "usim").mkdir()
    usim = shutil.copyfile(PUBLIC_DATA / "usim/usim_en.txt", tmp_path / "usim/usim_en.txt")
    assert main(["evaluate", "--only", "usim", "scws"]) == 0
    out, err = capsys.readouterr()
    assert ("Usim" in out, "SCWS" in out, "scws is missing" in err) == (True, False, True)
    assert "No dataset is here" in run_failing(capsys, "evaluate", "--only", "scws")
    usim.write_bytes(usim.read_bytes()[:-1])
    assert "is damaged" in run_failing(capsys, "evaluate", "--only", "usim", "scws")


def test_cached_vectors_serve_another_alpha_and_a_broken_entry_is_a_miss(
    public_data, tiny_bundle, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("ANCHORLENS_CACHE", str(tmp_path))
    command = ["evaluate", "--bundle", tiny_bundle, "--only", "usim"]
    first = run_json(capsys, *command)["usim"]
    with monkeypatch.context() as patch:
        patch.delattr(Encoder, "encode")
        second = run_json(capsys, *command, "--alpha", 0)["usim"]
    assert second["after"] == second["before"] == first["before"] != first["after"]
    for entry in (tmp_path / "vectors").iterdir():
        entry.write_bytes(b"broken")
    assert run_json(capsys, *command)["usim"] == first
