"""Downloads, from a stand-in for the model hub on loopback."""

import hashlib
import http.server
import shutil
import threading

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file

from anchorlens import AnchorlensError
from anchorlens.encoders.encoder import Encoder
from anchorlens.text.usage import as_usage

COMMIT = "c" * 40


@pytest.fixture
def faults():
    """The stand-in's settings: whether `tests/gated` is still shut, and whether weights are cut midway."""
    return {"gated": True, "cut": False}


@pytest.fixture
def hub(tiny_model, tmp_path, monkeypatch, faults):
    """Serves `tests/old`, which has only .bin weights, and refuses `tests/gated`. Yields the files that were sent."""
    folder = shutil.copytree(tiny_model(), tmp_path / "served")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    sent = []

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            file = folder / self.path.rpartition("/")[2]
            if "/tests/gated/" in self.path and faults["gated"]:
                return self.answer(401, {"X-Error-Code": "GatedRepo"})
            if "/tests/old/" not in self.path and "/tests/gated/" not in self.path:
                return self.answer(404, {"X-Error-Code": "RepoNotFound"})
            if "/resolve/" not in self.path or not file.is_file():
                return self.answer(404, {"X-Error-Code": "EntryNotFound"})
            data = file.read_bytes()
            self.answer(200, {"ETag": hashlib.sha256(data).hexdigest(), "Content-Length": len(data)})
            if self.command == "GET":
                sent.append(file.name)
                self.wfile.write(data[: len(data) // 2] if faults["cut"] and file.suffix == ".bin" else data)

        def do_GET(self):
            self.do_HEAD()

        def answer(self, status, headers):
            self.send_response(status)
            for name, value in ({"X-Repo-Commit": COMMIT, "Content-Length": 0} | headers).items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *args):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        yield sent
        server.shutdown()


def test_bin_weights_are_fetched_once_with_progress_and_then_need_no_network(hub, monkeypatch):
    stages = []
    spec = Encoder("tests/old", report=lambda stage, share: stages.append((stage, hub[-1:]))).spec
    assert [name for name in hub if name.endswith((".bin", ".safetensors"))] == ["pytorch_model.bin"]
    assert any(stage.startswith("Downloading") and last == ["pytorch_model.bin"] for stage, last in stages)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Encoder.from_spec(spec).spec.revision == Encoder("tests/old").spec.revision == COMMIT


@pytest.mark.parametrize(("name", "advice"), [("tests/gated", "Accept its terms"), ("tests/olf", "Check its spelling")])
def test_a_model_that_cannot_be_had_gets_the_right_advice(hub, name, advice):
    with pytest.raises(AnchorlensError, match=advice):
        Encoder(name)


@pytest.mark.parametrize(
    ("name", "fault", "advice"), [("gated", "gated", "Accept its terms"), ("old", "cut", "broke off")]
)
def test_a_second_try_works(hub, faults, tiny_model, monkeypatch, name, fault, advice):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    faults[fault] = True
    with pytest.raises(AnchorlensError, match=advice):
        Encoder(f"tests/{name}")
    faults[fault] = False
    found, expected = (Encoder(model).encode([as_usage("A [play].")]) for model in (f"tests/{name}", str(tiny_model())))
    assert (found[0].vector == expected[0].vector).all()
