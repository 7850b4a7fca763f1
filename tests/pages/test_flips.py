"""The Flips page on the shipped bundles' stored cosines."""

import pytest
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

import anchorlens
from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.starter import starter_pairs
from anchorlens.encoders.service import ModelService
from anchorlens.io.paths import workspace_folder
from anchorlens.workspace import guests, hosting
from anchorlens.workspace.notebook import Notebook
from anchorlens.workspace.uploads import keep_predictions
from pages.flips.state import NAMES
from support.planted import cross_validated


@pytest.fixture(autouse=True)
def no_model_loads(monkeypatch):
    monkeypatch.setattr(ModelService, "start", lambda *_, **__: None)


def figures(app):
    return {metric.label: metric.value for metric in app.metric}


def accuracy(bundle, key, threshold=None):
    cosines = open_bundle(bundle).scores("starter").systems[key].cosines
    if threshold is None:
        return f"{cross_validated(starter_pairs(), cosines).accuracy:.1%}"
    return f"{((cosines >= threshold) == starter_pairs().same).mean():.1%}"


def test_two_encoders_can_be_the_sides(visited):
    app = visited("flips", pairs="starter", before="roberta-large/raw", after="bert-large-cased/after/glove/paper/1")
    expected = [accuracy("roberta-large", "raw"), accuracy("bert-large-cased", "after/glove/paper/1")]
    assert list(figures(app).values()) == expected


def test_a_threshold_is_dragged_kept_in_the_address_and_reset(visited):
    app = visited("flips", pairs="starter")
    fitted = figures(app)
    app.slider("flips_t_after").set_value(0.8).run()
    assert figures(app)["Accuracy after"] == accuracy("roberta-base", "after/sgns/paper/0.5", 0.8)
    assert figures(visited("flips", **app.query_params)) == figures(app) != fitted
    next(button for button in app.button if button.label == "Reset").click().run()
    assert (figures(app), "t_after" in app.query_params) == (fitted, False)


def test_stepping_follows_the_seeded_sample(visited):
    app = visited("flips", pairs="starter", show="all", sample="5", seed="3")
    rows = [int(button.key.removeprefix("study_")) for button in app.button if button.label == "Study"]
    app.button(f"study_{rows[0]}").click().run()
    next(button for button in app.button if button.label == "Next").click().run()
    assert (len(rows), starter_pairs().keys[rows[1]] in app.query_params["pair"]) == (5, True)


def test_two_tabs_tagging_one_pair_lose_nothing(visited):
    pair, other = starter_pairs().pairs[:2]
    Notebook(workspace_folder()).retag(other, ["a", "b"])
    tabs = [visited("flips", pairs="starter", pair=pair.key) for _ in "ab"]
    for tab, tag in zip(tabs, "ab", strict=True):
        tab.pills(f"tags {pair.key}").select(tag).run()
    assert Notebook(workspace_folder()).tags()[pair.key] == tabs[1].pills(f"tags {pair.key}").value == ["a", "b"]


@pytest.mark.parametrize("guest", [False, True])
def test_a_tag_and_a_note_are_saved_though_the_next_click_stops_their_run(visited, monkeypatch, guest):
    pair, call_callbacks = starter_pairs().pairs[0], SessionState._call_callbacks
    if guest:
        monkeypatch.setenv(hosting.SHARED_VARIABLE, "1")
    tagging, writing = (visited("flips", pairs="starter", pair=pair.key) for _ in "ab")
    workspaces = [
        guests.guest_folder(app.session_state.guest.key) if guest else workspace_folder() for app in (tagging, writing)
    ]

    def stopped_first(state, **given):
        get_script_run_ctx().script_requests.request_stop()
        call_callbacks(state, **given)

    monkeypatch.setattr(SessionState, "_call_callbacks", stopped_first)
    next(box for box in tagging.text_input if box.label == "Tags").set_value("a tag").run()
    writing.text_area[0].set_value("a note").run()
    assert Notebook(workspaces[0]).tags() == {pair.key: ["a tag"]}
    assert [note.text for note in Notebook(workspaces[1]).notes()[pair.key]] == ["a note"]


@pytest.mark.parametrize("junk", ["nan", "-5", "1,2,3,4", "<b>" * 400])
def test_junk_in_the_address_is_ignored(visited, junk):
    assert figures(visited("flips", **dict.fromkeys(NAMES.split(), junk) | {"pairs": "starter"}))


@pytest.mark.parametrize("tab", ["Pairs", "Slices"])
def test_rated_pairs_get_the_same_view(visited, public_data, tab):
    app = visited("flips", pairs="scws", tab=tab)
    assert float(figures(app)["Spearman after"]) == pytest.approx(0.731, abs=0.01)
    assert ("Largest gains" in " ".join(h.value for h in app.subheader)) == (tab == "Pairs")
    assert len(app.get("plotly_chart")) == 1 + (tab == "Slices")


@pytest.mark.parametrize(("pairs", "tab"), [("wic", "Pairs"), ("usim", "Pairs"), ("usim", "Slices")])
def test_scores_for_part_of_a_benchmark_are_set_against_the_model(visited, public_data, pairs, tab):
    loaded = PAIR_DATASETS[pairs].load()
    rows = loaded.rows_in("test" if pairs == "wic" else None)
    data = "\n".join(f"{50 * label + 7}" for label in loaded.labels[rows]).encode()
    kept = keep_predictions(workspace_folder(), "llm.txt", data, loaded, None, hosting.OWNER)
    app = visited("flips", pairs=pairs, before=f"file:{kept.name}", tab=tab, pair=loaded.keys[rows[0]])
    expected = anchorlens.load().evaluate(pairs).score["after"]
    shown = ["100.0%", f"{expected:.1%}"] if pairs == "wic" else ["1.000", f"{expected:.3f}"]
    assert list(figures(app).values()) == shown


def test_a_change_of_system_drops_the_dragged_threshold(visited):
    app = visited("flips", pairs="starter", t_after="0.8")
    app.selectbox("flips_after").set_value("roberta-large/raw").run()
    assert figures(app)["Accuracy after"] == accuracy("roberta-large", "raw")


def test_it_opens_on_the_accuracy_that_evaluate_gives(visited, public_data):
    expected = anchorlens.load().evaluate("wic").score
    assert figures(visited("flips")) == {f"Accuracy {space}": f"{expected[space]:.1%}" for space in expected.index}
