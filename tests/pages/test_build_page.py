import shutil

import pytest

from anchorlens.io.paths import builds_folder
from support import ROOT


@pytest.mark.parametrize(("version", "language"), [("v1", "en"), ("v2", "fr"), ("v3", "en")])
def test_a_stored_order_has_its_card_and_can_be_edited(visited, monkeypatch, version, language):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    shutil.copytree(ROOT / "tests/stored" / version / "desk/builds", builds_folder())
    app = visited("build")
    assert app.button("resume mine").label == "Resume"
    assert not app.button("edit mine").click().run().exception
    shown = [app.session_state[f"build_{name}"] for name in ("model", "words", "tokens", "language")]
    assert shown == ["example/random", 40, 400, language]
