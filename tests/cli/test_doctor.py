import pytest
import torch

from anchorlens.cli import device_check as device
from anchorlens.cli import doctor as installation
from anchorlens.cli.main import main
from anchorlens.encoders import encoder
from support import run_failing, run_json

SMALL = {"num_hidden_layers": 2, "hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}


@pytest.fixture
def small_model(monkeypatch):
    monkeypatch.setattr(device, "LARGE", SMALL)


def test_it_reports_versions_and_names_what_is_wrong_but_no_secret(capsys, monkeypatch, tmp_path):
    assert run_json(capsys, "doctor")["versions"]["torch"].startswith(torch.__version__.partition("+")[0])
    (tmp_path / "file").write_text("in the way")
    monkeypatch.setenv("ANCHORLENS_DATA", str(tmp_path / "file" / "data"))
    monkeypatch.setenv("ANCHORLENS_DEVICE", "cuda:99")
    monkeypatch.setenv("HF_TOKEN", "a-secret")
    assert main(["doctor"]) == 0
    out = capsys.readouterr().out
    assert "data, cannot be written to" in out
    assert "no device cuda:99" in out
    assert "a-secret" not in out


def test_a_device_is_checked_without_bundles(small_model, capsys, monkeypatch):
    monkeypatch.setattr(installation, "shipped_bundles", dict)
    result = run_json(capsys, "doctor", "--device", "cpu")
    check = result["device_check"]
    assert check["agreement"] > 0.995
    assert check["recovers_from_out_of_memory"]
    assert check["tokens_per_second"] > 0
    assert any("roberta-base is missing" in problem for problem in result["problems"])


def test_a_device_that_is_absent_or_faulty_fails(small_model, capsys, monkeypatch):
    assert "no device cuda:99" in run_failing(capsys, "doctor", "--device", "cuda:99")
    monkeypatch.setattr(encoder, "is_out_of_memory", lambda error: False)
    assert "did not pass" in run_failing(capsys, "doctor", "--device", "cpu")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
def test_a_gpu_passes(capsys):
    assert run_json(capsys, "doctor", "--device", "cuda")["device_check"]["failures"] == []
