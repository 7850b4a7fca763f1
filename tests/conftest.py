import functools
import http.server
import sys
import threading

import numpy as np
import pytest

from anchorlens.cli.main import main
from support import PUBLIC_DATA, WIC_ZIP


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANCHORLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("WNSEARCHDIR", raising=False)  # a test that wants WordNet says so
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user")))
        yield


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    """No test sees the user's datasets, notes or bundles."""
    monkeypatch.setenv("ANCHORLENS_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("ANCHORLENS_DESK", str(tmp_path / "desk"))
    for name in ("BUNDLES", "SHARED", "TYPING", "DEVICE"):
        monkeypatch.delenv(f"ANCHORLENS_{name}", raising=False)


@pytest.fixture
def public_data(monkeypatch):
    if not WIC_ZIP.is_file():
        pytest.skip("the public datasets are not in ../shared/data")
    monkeypatch.setenv("ANCHORLENS_DATA", str(PUBLIC_DATA))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    from support.models import CAUSAL, NEWER_FAMILIES, make_model, make_newer_model

    @functools.cache
    def model(family="bert"):
        folder = tmp_path_factory.mktemp(family)
        if family in NEWER_FAMILIES:
            return make_newer_model(family, folder, model("gpt2" if family in CAUSAL else "roberta"))
        return make_model(family, folder)

    return model


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    from support.models import sentences

    path = tmp_path_factory.mktemp("corpus") / "corpus.txt"
    path.write_text("\n".join(sentences()), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny_run(tiny_model, corpus_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    words = ["anchors", corpus_file, "--model", tiny_model(), "--out", out, "--words", 300, "--contexts", 5]
    assert main([*map(str, words), "--dtype", "float32"]) == 0
    return out


@pytest.fixture(scope="session")
def guide_file(tiny_run, tmp_path_factory):
    """Random vectors, 8 wide, for two of every three words of the tiny run."""
    from anchorlens.anchors.run import read_run

    words = [word for i, word in enumerate(read_run(tiny_run).words) if i % 3]
    vectors = np.random.default_rng(0).normal(size=(len(words), 8))
    path = tmp_path_factory.mktemp("guide") / "guide.txt"
    rows = (f"{word} {' '.join(map(str, vector))}\n" for word, vector in zip(words, vectors, strict=True))
    path.write_text("".join(rows), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny_bundle(tiny_run, guide_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("bundles") / "tiny"
    guides = [f"random={guide_file}", f"itself={tiny_run}"]
    assert main(["fit", str(tiny_run), "--guide", *guides, "--out", str(out), "--dtype", "float32"]) == 0
    return out


@pytest.fixture(scope="session")
def roberta():
    """The shipped bundle's real model."""
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.encoders.service import model_service
    from anchorlens.errors import ModelUnavailableError

    try:
        return model_service(open_bundle("roberta-base").encoder).encoder()
    except ModelUnavailableError as error:
        pytest.skip(f"roberta-base cannot be had: {error}")


@pytest.fixture
def file_server(tmp_path):
    """A folder, and the loopback address that serves it."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    folder = tmp_path / "served"
    folder.mkdir()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def one_page(name):
    import importlib

    from pages.shared import sidebar, text

    with text.problems_shown():
        sidebar.show()
        importlib.import_module(f"pages.{name}").page()


@pytest.fixture
def visited(monkeypatch):
    """Run a page without a browser, at an address with these parameters."""
    from streamlit.testing.v1 import AppTest

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it

    def visit(name, **address):
        app = AppTest.from_function(one_page, args=(name,), default_timeout=120)
        app.session_state["is_owner"] = True  # there is no connection to show it
        app.query_params.update(address)
        assert not app.run().exception
        return app

    return visit


@pytest.fixture(scope="module")
def system():
    """The default bundle. It has the starter pairs' vectors, so those need no model."""
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.evaluation.system import System

    return System(open_bundle("roberta-base"))
