"""A model typed in the sidebar, and bundles of another language."""

import numpy as np

from anchorlens.encoders.service import ModelService
from anchorlens.evaluation.comparison import service_for
from anchorlens.teaching.examples import FIXED_EXAMPLE, examples
from anchorlens.workspace import hosting
from anchorlens.workspace.builds import Build
from support.cards import cosines_shown
from support.models import Plain
from support.reference import normalised


def test_a_typed_model_gives_raw_cosines_and_one_button_builds_it(visited, tiny_model, monkeypatch):
    folder, started = str(tiny_model("modernbert")), []
    monkeypatch.setattr(Build, "start", lambda build: started.append(build))
    service_for(folder).encoder()
    compare, layers = (visited(page).text_input("new_model").set_value(folder).run() for page in ("compare", "layers"))
    vectors = np.array([Plain(folder).vector(u.text, u.start, u.end, (3, 4)) for u in examples()[FIXED_EXAMPLE].usages])
    assert cosines_shown(compare)[0] == f"{np.dot(*normalised(vectors)):.3f}"
    assert len(cosines_shown(compare)) == 2
    assert (len(layers.get("plotly_chart")), len(layers.metric)) == (1, 0)
    next(button for button in compare.button if button.label == "Build its transform").click().run()
    assert started[0].request.model == folder

    started[0].save()
    labels = [button.label for button in compare.run().button]
    assert "Resume" in labels
    assert "Build its transform" not in labels


def test_the_name_of_a_model_that_has_a_bundle_opens_it(visited):
    app = visited("compare").text_input("new_model").set_value("answerdotai/ModernBERT-base").run()
    assert app.session_state["bundle"] == "modernbert-base"
    assert len(cosines_shown(app)) == 3


def test_a_guest_cannot_type_a_model(visited, monkeypatch):
    monkeypatch.setenv(hosting.SHARED_VARIABLE, "1")
    app = visited("compare", new_model="somebody/something")
    assert not app.sidebar.text_input
    assert len(cosines_shown(app)) == 3


def test_an_english_bundle_warns_when_given_chinese(visited, monkeypatch):
    monkeypatch.setattr(ModelService, "start", lambda *_, **__: None)
    app = visited("compare")
    app.text_input("compare_s1").set_value("我们喜欢[北京]。")
    app.text_input("compare_s2").set_value("[北京]很大。").run()
    assert "fitted on English" in app.warning[0].value
