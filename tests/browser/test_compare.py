"""Compare and Layers as a newcomer meets them."""

import re

import pytest
from playwright.sync_api import expect

import anchorlens
from support.browser import PAGES, PATIENCE_MS, as_owner, box, copied_link, go_to, metric, settle, type_into, visit
from support.slow_connection import SlowConnection

PROJECTOR = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def tab(chromium):
    with chromium.new_page(viewport=PROJECTOR) as page:
        as_owner(page.context)
        page.set_default_timeout(PATIENCE_MS)
        yield page


def test_the_first_screen_is_plain_and_fits_a_projector(tab, app_address):
    visit(tab, f"{app_address}/compare")
    assert not re.search("bundle|guide|recipe|alpha|Ġ", tab.locator("body").inner_text(), re.IGNORECASE)
    expect(tab.get_by_test_id("stTopNavLink").filter(visible=True)).to_have_text(PAGES[:8])
    expect(tab.locator("[aria-current=page]").filter(visible=True)).to_have_text("Compare")
    expect(tab.locator(".al-answer")).to_contain_text("the verdict flips from wrong to right")
    assert tab.locator("body").inner_text().count(metric(tab, "Cosine after").inner_text()) == 1
    for part in (box(tab, "Sentence 1"), tab.locator(".al-cards")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(tab.locator(".js-plotly-plot")).to_have_count(0)

    type_into(tab, "Sentence 1", "I sat on the bank and counted the money.")
    expect(tab.get_by_test_id("stAlert")).to_contain_text("Sentence 2 still holds the example")


def test_the_chosen_word_outlives_an_added_sentence(tab, app_address):
    first, second = "The bank kept my money.", "Money floated by the river bank."
    visit(tab, f"{app_address}/?s1={first}&s2={second}")
    tab.get_by_role("radiogroup", name="Which shared word?").get_by_text("money").click()
    expect(tab.locator(".al-usage mark")).to_have_text(["money", "Money"])
    tab.get_by_role("button", name="Add a sentence").click()
    type_into(tab, "Sentence 3", "A bank lends money.")
    expect(tab.locator(".al-usage mark")).to_have_text(["money", "Money", "money"])
    expect(tab.get_by_role("button", name="Remove sentence 3")).to_be_visible()
    expected = anchorlens.load().compare("The bank kept my [money].", "[Money] floated by the river bank.")
    expect(metric(tab, "Cosine after")).to_have_text(f"{expected.after:.3f}")
    type_into(tab, "Sentence 3", "A steep bank.")
    expect(tab.get_by_test_id("stAlert")).to_contain_text("Sentence 3 has no form of “money”")


def test_typing_and_clicking_at_once_loses_neither(tab, app_address):
    visit(tab, app_address)
    box(tab, "Sentence 2").fill("A long [play].")
    tab.get_by_role("button", name="Add a sentence").click()
    expect(box(tab, "Sentence 3")).to_be_visible()
    settle(tab)
    assert [field.input_value() for field in tab.locator(".st-key-sentences input").all()][1:] == ["A long [play].", ""]


def test_right_to_left_text_reads_from_the_right_and_subwords_are_letters(tab, app_address):
    visit(tab, f"{app_address}/?s1=קראתי [ספר] טוב&s2=זה [ספרון] קטן")
    card = tab.locator(".al-details .al-card").first
    chips = card.locator(".al-row").first.locator(".al-chip")
    expect(chips).to_have_text(list("ספר"))
    lefts = [chip.bounding_box()["x"] for chip in chips.all()]
    assert lefts == sorted(lefts, reverse=True)
    expect(card.locator(".al-usage")).to_have_css("direction", "rtl")


def test_an_emptied_box_on_layers_stays_empty(tab, app_address):
    visit(tab, f"{app_address}/layers")
    expect(tab.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    type_into(tab, "Sentence 1", "")
    tab.reload()
    expect(tab.get_by_test_id("stAlert")).to_contain_text("Sentence 1 is empty")
    expect(box(tab, "Sentence 1")).to_have_value("")


def test_a_typed_model_shows_raw_vectors_and_is_not_in_the_address(tab, app_address, tiny_model):
    visit(tab, app_address)
    type_into(tab, "Or try any model", str(tiny_model()))
    expect(metric(tab, "Unrelated words")).to_be_visible()
    expect(metric(tab, "Cosine after")).to_have_count(0)
    go_to(tab, "Layers")
    expect(tab.get_by_text("At layer 0")).to_be_visible()
    expect(tab.get_by_role("button", name="Build its transform")).to_be_visible()
    assert tab.url == f"{app_address}/layers"


def test_on_a_slow_connection_a_second_action_does_not_undo_the_first(page, app_address):
    def enter(label, text):
        box(page, label).fill(text)
        box(page, label).press("Enter")

    slowly = SlowConnection(page).do_both
    visit(page, app_address)
    expect(page.get_by_text("Model ready")).to_be_visible()
    slowly(page.get_by_text("know", exact=True).click, page.get_by_role("button", name="Add a sentence").click)
    expect(box(page, "Sentence 3")).to_be_visible()
    expect(page.locator(".al-usage mark")).to_have_text(["know", "knew"])

    page.get_by_text("daughter", exact=True).click()
    settle(page)
    slowly(lambda: enter("Sentence 1", "One [fly]."), lambda: enter("Sentence 2", "They [fly]."))
    expect(page.locator(".al-usage")).to_have_text(["One fly.", "They fly."])

    slowly(lambda: enter("Sentence 1", "A [fly]."), lambda: box(page, "Sentence 2").fill("Half typed"))
    expect(page.locator(".al-usage").first).to_have_text("A fly.")
    expect(box(page, "Sentence 2")).to_have_value("Half typed")


def test_an_answer_that_arrives_leaves_the_box_being_typed_in_alone(page, app_address):
    visit(page, app_address)
    expect(page.get_by_text("Model ready")).to_be_visible()
    settle(page)
    box(page, "Sentence 1").fill("A [play] about kings.")
    box(page, "Sentence 2").fill("Half a sente")  # leaving the first box starts a run
    settle(page)
    expect(box(page, "Sentence 2")).to_have_value("Half a sente")
    assert re.search("kings.*Half", copied_link(page))


def test_on_a_phone_an_example_loads_whole_and_the_menu_closes(chromium, app_address):
    with chromium.new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True) as page:
        visit(page, app_address)
        box(page, "Sentence 1").fill("Not yet sent")
        page.get_by_text("daughter", exact=True).dispatch_event("click")  # as a tap may, with the box still in focus
        settle(page)
        page.get_by_role("heading", level=1).tap()
        settle(page)
        for number in (1, 2):
            expect(box(page, f"Sentence {number}")).to_have_value(re.compile("daughter"))
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_test_id("stSidebarNavLink").filter(has_text="Map").tap()
        expect(page.get_by_role("heading", level=1)).to_have_text("Where do the words move?")
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
