"""The address is the view: after any changes, a new visit to the copied link shows the same."""

import os
import random
import re

import pytest
from playwright.sync_api import expect

from support.browser import (
    PAGES,
    PATIENCE_MS,
    as_owner,
    box,
    copied_link,
    go_to,
    metric,
    open_settings,
    settle,
    type_into,
    visit,
)

CHANGES = int(os.environ.get("ANCHORLENS_TEST_CHANGES", "3"))
TEXTS = ("bank", "The [bank] & the bank's 100% + more?", "They play by the bank.", "")
# Notes, tags, names of senses and keys are one's own, so they are not in a link. Another model would be a download.
NOT_IN_A_LINK = re.compile("note|tag|key|rename|^edit|^(Or try any )?model$", re.IGNORECASE)
KINDS = ("stRadio", "stSelectbox", "stCheckbox", "stSlider", "stButtonGroup", "stTextInput", "stTextArea", "stTabs")
WIDGETS = ", ".join(f"[data-testid={kind}]" for kind in (*KINDS, "stPopover"))
SHOWN = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const main = selector => all(`.stMain :is(${selector})`).filter(e => !e.closest('.stDataFrame, .stExpander'));
    return {
        boxes: all('input:not([type=file], [type=hidden]), textarea').map(e => [e.ariaLabel, e.value, e.checked]),
        chosen: all('[aria-selected=true], [aria-checked=true], [aria-pressed=true]').map(e => e.textContent),
        text: main('.stHtml, .stMarkdown, .stHeading, .stMetric, .stAlert').map(e => e.textContent),
    };
}"""


def change_one(page, within, rng):
    """Change a random widget, and return its label."""
    widgets = within.locator(WIDGETS).filter(visible=True).filter(has_not=page.locator("input:disabled"))
    described = widgets.evaluate_all("all => all.map(e => [e.dataset.testid, e.innerText.split('\\n')[0]])")
    allowed = [(n, kind, label) for n, (kind, label) in enumerate(described) if not NOT_IN_A_LINK.search(label)]
    if not allowed:
        return None
    index, kind, label = rng.choice(allowed)
    widget = widgets.nth(index)
    if kind in ("stTextInput", "stTextArea"):
        field = widget.locator("input, textarea")
        field.fill(rng.choice(TEXTS))
        field.press("Enter" if kind == "stTextInput" else "Control+Enter")
    elif kind == "stSelectbox":
        widget.evaluate("element => element.scrollIntoView({block: 'center'})")
        settle(page)  # an open list closes when the page scrolls
        widget.locator("input").click()
        click_any(page.get_by_role("option"), rng)
    elif kind == "stSlider":
        widget.get_by_role("slider").first.press(rng.choice(["ArrowLeft", "ArrowRight"]))
    elif kind == "stPopover":
        widget.locator("button").first.click()
        settle(page)
        label = f"{label}: {change_one(page, page.get_by_test_id('stPopoverBody'), rng)}"
        page.get_by_role("heading", level=1).click(force=True)
    elif kind == "stCheckbox":
        widget.locator("label").first.click()
    else:
        click_any(widget.locator("[role=radiogroup] :is(label, button), [role=tab]"), rng)
    settle(page)
    return label


def click_any(options, rng):
    options.first.wait_for()
    options.nth(int(rng.random() * min(options.count(), 6))).click()


def shown(page):
    expect(page.locator(".stMain .stProgress, .stMain .stSpinner")).to_have_count(0)
    settle(page)
    return page.evaluate(SHOWN)


@pytest.fixture(scope="module")
def two_tabs(chromium, app_address):
    """They share only the browser's cache. Each visit is a new session."""
    with chromium.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        as_owner(context)
        first, second = context.new_page(), context.new_page()
        visit(first, app_address)
        expect(first.get_by_text("Model ready")).to_be_visible()
        open_settings(first)
        yield first, second


@pytest.mark.parametrize("title", PAGES)
def test_random_changes_are_all_in_the_address(two_tabs, title):
    page, other = two_tabs
    rng = random.Random(title + os.environ.get("ANCHORLENS_TEST_SEED", ""))
    go_to(page, title)
    changed = [change_one(page, page.get_by_test_id("stSidebar"), rng)]
    changed += [change_one(page, page.get_by_test_id("stMain"), rng) for _ in range(CHANGES)]
    expected = shown(page)
    visit(other, copied_link(page))
    assert shown(other) == expected, f"after changing {changed}, at {page.url}"


def test_back_undoes_one_thing_at_a_time_and_a_page_keeps_its_choices(page, app_address):
    visit(page, f"{app_address}/?example=daughter&guide=GloVe&alpha=0.75")
    expect(box(page, "Sentence 1")).to_have_value(re.compile(r"\[daughter\]"))
    expect(box(page, "Static vectors (guide)")).to_have_value("GloVe")
    linked = metric(page, "Cosine after").inner_text()
    type_into(page, "Sentence 1", "My [daughter] sings.")
    expect(metric(page, "Cosine after")).not_to_have_text(linked)
    typed = metric(page, "Cosine after").inner_text()
    page.get_by_text("standardised", exact=True).click()
    expect(metric(page, "Cosine after")).not_to_have_text(typed)
    go_to(page, "Method")
    go_to(page, "Compare")
    expect(box(page, "Sentence 1")).to_have_value("My [daughter] sings.")

    for title in ("How does the transform work?", "Is it the same sense?"):
        page.go_back()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        settle(page)
        assert "recipe=standardised" in page.url
    for cosine in (typed, linked):
        page.go_back()
        expect(metric(page, "Cosine after")).to_have_text(cosine)
        expect(page.get_by_role("radio", name="paper", exact=True).first).to_be_checked()


def test_a_recipe_that_the_sidebar_leaves_is_gone_from_the_address(page, app_address):
    visit(page, f"{app_address}/?bundle=roberta-large&recipe=standardised")
    box(page, "Static vectors (guide)").click()
    page.get_by_role("option", name="BERT").click()  # which has only the paper's recipe
    expect(page).to_have_url(re.compile(r"\?bundle=roberta-large&guide=bert$"))


def test_typed_text_is_in_no_request_until_the_link_is_copied(page, app_address):
    visit(page, app_address)
    type_into(page, "Sentence 1", "A confidential [play].")
    assert "confidential" not in page.url
    page.reload()
    expect(box(page, "Sentence 1")).to_have_value("A confidential [play].")
    settle(page)
    assert "confidential" not in page.url
    assert "confidential" in copied_link(page)
