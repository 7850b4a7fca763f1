"""What the pages say to a newcomer."""

import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import group_answer, top_layers
from anchorlens.io.spreadsheet import as_csv
from anchorlens.present import elmo_wording
from anchorlens.present.map_points import map_points
from anchorlens.teaching.figures import shipped_tasks
from anchorlens.teaching.usages import EncodedUsages
from support import ROOT

LINKS = re.findall(r"\((http://127\S+?)\)", (ROOT / "docs/lesson.md").read_text("utf-8"))


def html_of(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("link", sorted(set(LINKS)))
def test_every_link_of_the_lessons_opens_its_view(visited, monkeypatch, link):
    from anchorlens.encoders.service import ModelService

    monkeypatch.setattr(ModelService, "start", lambda service, **_: service.spec.model == "elmo-small" or 1 / 0)
    model = open_bundle("elmo-small")
    System(model).model.encoder()
    address = urlsplit(link)
    choices = dict(parse_qsl(address.query))
    name = address.path.strip("/") or "compare"
    app = visited(name, **choices)
    assert not (app.warning or app.toast)
    state = app.session_state
    for choice, value in choices.items():
        key = next((key for key in (f"{name}_{choice}", f"settings_{choice}") if key in state), None)
        assert key
        assert str(state[key]).removesuffix(".0") == value


@pytest.mark.parametrize(
    ("choices", "said"), [({}, "from wrong to right"), ({"example": "watch (broken)"}, "from right to wrong")]
)
def test_the_chosen_examples_do_what_they_were_chosen_for(visited, choices, said):
    assert re.search(f"chosen because .* flips {said}", html_of(visited("compare", **choices)))


def test_why_numbers_its_sentences_as_the_page_does(visited, roberta):
    app = visited("compare", example="plant", pair="4-5", why="1")
    assert any(re.search("in sentence [45]", element.value) for element in app.markdown)


def test_a_setting_that_the_model_lacks_is_named(visited):
    assert "no alpha “0" in visited("compare", alpha="0.3").toast[0].value


def test_an_empty_list_names_its_filters_and_a_lost_tag_is_dropped(visited):
    app = visited("flips", pairs="starter", show="broken", q="zzz", tag="gone")
    assert any(element.value.startswith("No pair matches Show “broken” and Search “zzz”") for element in app.markdown)
    assert "tag" not in app.session_state["view of flips"].values


def test_study_opens_the_repeat_that_was_chosen_and_never_one_with_no_prediction():
    from anchorlens.bundle.scores import Scores
    from anchorlens.datasets.pairs import PairSet
    from anchorlens.evaluation.flips import Flips
    from pages.flips.state import open_pair, open_row
    from pages.shared.view import View

    pairs = PairSet("mine", starter_pairs().pairs[:1] * 3)
    flips = Flips.of(pairs, {"before": Scores(np.array([np.nan, 0, 1]), 0.5), "after": Scores(np.ones(3), 0.5)})
    view = View("flips")
    for chosen, opened in ((2, 2), (1, 1), (0, 1)):
        open_pair(view, flips, chosen)
        assert open_row(view, flips) == opened


def test_plant_names_the_senses_that_stay_mixed(system, visited):
    vectors = np.eye(768)[[0, 0, 0, 0, 1, 1]] + 1e-3 * np.eye(768)[[2, 3, 2, 3, 4, 5]]
    assert EncodedUsages([], list("aabbcc"), vectors).mixed_senses(system, "raw") == [("a", "b")]
    assert "mixes “" in visited("usages", tab="Plant", bundle="elmo-small").markdown[0].value


@pytest.mark.parametrize("tab", ["Play", "Plant", "Analogies"])
def test_static_vectors_keep_their_own_name_under_the_topic_guide(visited, tab):
    app = visited("usages", tab=tab, guide="topics")
    shown = html_of(app) + app.markdown[0].value
    assert ("SGNS" in shown, "Topics" in shown) == (True, False)


def test_method_follows_a_few_words(system):
    from anchorlens.present.method import step_figure
    from anchorlens.teaching.walkthrough import Walkthrough

    figure = step_figure(Walkthrough(system.bundle, "sgns"), "fit", 0.5)
    assert {len(trace.x) for trace in figure.data if trace.mode == "markers"} == {6}


def test_each_region_of_the_map_has_another_colour_than_its_nearest(system):
    points = map_points(system)
    places = system.bundle.maps("sgns", "paper").places["before"]
    centres = np.array([(region["x"], region["y"]) for region in points["regions"][0]])
    shades = np.array(list(points["colourings"]["region"]["shades"]))[cdist(centres, places).argmin(axis=1)]
    assert (shades != shades[cdist(centres, centres).argsort(axis=1)[:, 1]]).all()


def test_equal_numbers_are_not_ranked():
    assert [top_layers(values, 2) for values in ([1, 1.001], [0.5, 0.701, 0.7])] == [
        "every layer alike",
        "layers 1 and 2",
    ]
    ones = dict.fromkeys(["before", "after"], np.ones((3, 3)))
    assert "equally alike" in group_answer(ones, {"before": 0.5, "after": 0.5})[1]


def test_csv_holds_plain_numbers_and_headings():
    assert as_csv(["a", "b"], [[float(np.float32(0.7)), 0.1234567891]]).split()[1] == "0.7,0.1234567891"
    assert "'" not in elmo_wording.overview_table(shipped_tasks()).csv()


def test_no_two_tables_share_a_file_name(visited, monkeypatch):
    from pages.shared import tables

    files = {}
    monkeypatch.setattr(tables, "download", lambda _, data, name: files.setdefault(name, set()).add(data()))
    for tab in ("Six claims", "Scores", "Controls", "Beyond the paper"):
        visited("results", tab=tab)
    for task in shipped_tasks().tasks:
        visited("layers", tab="ELMo", part="Six tasks", task=task)
    for tab in ("Probes", "Word sense", "Labels saved"):
        visited("layers", tab=tab)
    assert {len(contents) for contents in files.values()} == {1}


def test_results_leads_with_the_claims_in_four_tabs_and_explains_the_counts_of_anchors(visited):
    app = visited("results")
    assert (app.tabs[0].label, len(app.tabs)) == ("Six claims", 4)
    assert all(count in html_of(app) for count in ("30,497", "20,950", "10,000"))
    assert any("are kept for maps" in caption.value for caption in app.caption)
