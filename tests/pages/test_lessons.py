"""The teaching pages, with no dataset and no model unless a test brings one."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.service import ModelService, model_service
from support import ROOT

LINKS = re.findall(r"\((http://127.0.0.1:8501[^)]*)\)", (ROOT / "docs/lesson.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.partition("8501")[2])
def test_each_link_of_the_lesson_plan_opens_its_view_without_a_model(visited, monkeypatch, link):
    if "bundle=elmo-small" in link:  # its model comes with the app
        model_service(open_bundle("elmo-small").encoder).encoder()
    else:
        monkeypatch.setattr(ModelService, "start", lambda *_, **__: pytest.fail("the model was asked for"))
    page, address = urlsplit(link).path[1:] or "compare", dict(parse_qsl(urlsplit(link).query))
    app = visited(page, **address)
    assert not app.warning
    if "bundle" in address:
        assert app.session_state["system"].bundle.name == address.pop("bundle")
    if "example" in address:
        assert f"[{address.pop('example')}]" in app.text_input[0].value
    for name, value in address.items():
        shown = app.session_state[f"{page}_{name}"]
        assert value == (f"{shown:g}" if isinstance(shown, float) else shown)


def test_a_changed_mix(visited, tiny_bundle, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_BUNDLES", str(tiny_bundle))
    model_service(open_bundle(tiny_bundle).encoder).encoder()
    app = visited("layers", a="A [dog].")
    fitted = [metric.value for metric in app.metric]
    assert not app.info
    app.slider("layers_weight_0").set_value(1.0).run()
    assert ("not on this mix" in app.info[0].value, [metric.value for metric in app.metric] != fitted) == (True, True)
