"""Pages run without a browser, on the tiny bundle."""

import pytest

import anchorlens
from anchorlens.bundle.reading import open_bundle
from anchorlens.encoders.service import model_service
from anchorlens.recipes import RECIPES, PaperRecipe
from support.cards import cosines_shown, html_of


@pytest.fixture
def opened(visited, tiny_bundle, monkeypatch):
    monkeypatch.setenv("ANCHORLENS_BUNDLES", str(tiny_bundle))
    model_service(open_bundle(tiny_bundle).encoder).encoder()
    return visited


def typed(app, *sentences):
    for place, sentence in enumerate(sentences):
        app.text_input(f"compare_s{place + 1}").set_value(sentence)
    assert not app.run().exception
    return app


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("", "Sentence 1 is empty"),
        ("Nothing in common", "Sentence 2 still holds the example"),
        ("a [play", "do not pair up"),
        ("[play] " + "on " * 2000, "Sentence 1 is too long"),
        ("[play] " + "on " * 200, "cut around the word"),
    ],
    ids=range(5),
)
def test_a_bad_sentence_gets_a_message_and_stays(opened, sentence, message):
    app = typed(opened("compare"), sentence)
    assert message in said([*app.warning, *app.info])
    assert app.text_input("compare_s1").value == sentence


def test_a_word_that_occurs_twice_is_a_choice(opened, tiny_bundle):
    app = typed(opened("compare"), "They played a play.", "The play.")
    app.main.radio[0].set_value(2).run()
    expected = anchorlens.load(tiny_bundle).compare("They played a [play].", "The [play].")
    assert cosines_shown(app) == [f"{x:.3f}" for x in (expected.raw, expected.before, expected.after)]
    assert "the starter pairs (model-labelled)" in html_of(app)


def test_sentences_are_added_and_removed_without_losing_the_others(opened):
    app = opened("compare")
    next(button for button in app.button if button.label == "Add a sentence").click().run()
    assert not app.warning
    typed(app, "[One]", "[Two]", "[Six]")
    assert html_of(app).count("<table") == 3
    app.button("remove_0").click().run()
    assert [box.value for box in app.main.text_input] == ["[Two]", "[Six]"]


def test_the_sidebar_changes_the_numbers(opened, tiny_bundle):
    app = typed(opened("compare"), "A [dog] ran.", "The [dog].")
    app.radio("settings_recipe").set_value("standardised")
    app.select_slider("settings_alpha").set_value(1.0).run()
    expected = anchorlens.load(tiny_bundle, recipe="standardised", alpha=1).compare("A [dog] ran.", "The [dog].")
    assert cosines_shown(app)[2] == f"{expected.after:.3f}"


@pytest.mark.parametrize("spelling", ["glove", "GloVe"])
def test_a_link_names_the_guide_either_way(visited, spelling):
    assert visited("compare", guide=spelling).session_state.system.guide == "glove"


def test_a_new_recipe_is_described_in_the_sidebar(visited, monkeypatch):
    class NewRecipe(PaperRecipe):
        description = "does something new"

    monkeypatch.setitem(RECIPES, "new", NewRecipe())
    shown = visited("compare").radio("settings_recipe").help
    assert "**paper** scales vectors to length 1 and centres them." in shown
    assert shown.endswith("**new** does something new.")


def test_a_bundle_without_wic_scores_shows_starter_pairs_and_can_be_searched(opened):
    app = opened("flips")
    assert "has not been scored on WiC" in said(app.info)
    app.text_input("flips_q").set_value("volcano").run()
    assert "Matching pairs (8)" in said(app.subheader)


def test_a_linked_choice_reaches_a_browser_that_missed_the_first_run(visited):
    recipe = visited("compare", recipe="standardised").run().radio("settings_recipe")
    assert (recipe.proto.set_value, recipe.value) == (True, "standardised")


@pytest.mark.parametrize(
    ("recipe", "subtitle"),
    [("paper", "Centred, with"), ("standardised", "Standardised, with"), ("blended", "With word form played down")],
)
def test_the_before_card_says_what_its_recipe_has_already_done(opened, recipe, subtitle):
    assert f"<b>Cosine before</b><small>{subtitle}" in html_of(opened("compare", recipe=recipe))
