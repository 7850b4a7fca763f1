import msgspec
import pytest

from anchorlens.cli.bench import SpeedReport, as_table
from anchorlens.encoders.model import operations_a_token
from support import run_json
from support.models import LAYERS, WIDTH, Plain


def test_arithmetic_is_counted_as_by_hand(tiny_model):
    assert operations_a_token(Plain(tiny_model()).model) == 2 * LAYERS * (4 * WIDTH * WIDTH + 2 * WIDTH * 32)


def test_every_method_does_the_same_work(tiny_model, corpus_file, capsys):
    flags = ["--model", tiny_model(), "--sentences", 20, "--seconds", 1, "--dtype", "float32"]
    report = run_json(capsys, "bench", corpus_file, *flags)
    table = as_table(msgspec.convert(report, SpeedReport))
    assert {*report["methods"], *report["skipped"]} == {"authors", "minicons", "sorted_loop", "ours"}
    ours, loop = report["methods"]["ours"], report["methods"]["sorted_loop"]
    assert (ours["contexts"], ours["tokens"]) == (loop["contexts"], loop["tokens"])
    for name in ("authors", "ours"):
        assert report["methods"][name]["agreement"] == pytest.approx(1, abs=1e-4)
        assert report["methods"][name]["memory_mb"] > 0
        assert name in table
