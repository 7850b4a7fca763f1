"""Senses, Change, Analogies and "Why this cosine?", as a visitor meets them."""

import csv
import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from anchorlens.bundle.reading import shipped_bundles
from anchorlens.datasets.starter import starter_usages
from anchorlens.io.spreadsheet import as_csv
from anchorlens.io.stored import read_arrays, write_arrays
from support.browser import APP, box, button, downloaded, serving, settle, type_into, visit
from support.slow_connection import SlowConnection


def sentences(word):
    """Starter sentences need no model."""
    return [labelled.usage.text for labelled in starter_usages() if labelled.word == word]


def legend(page):
    return page.locator(".al-legend button")


def lines(page, **state):
    return page.get_by_role("listbox", name="Concordance").get_by_role("option", **state)


def upload(page, **files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").first.set_input_files(payloads)


@pytest.fixture(scope="module")
def shared_address(tmp_path_factory):
    """A server for guests, whose bundle has no queen."""
    folder = tmp_path_factory.mktemp("shared")
    bundle = shutil.copytree(shipped_bundles()["roberta-base"], folder / "no-queen")
    arrays, notes = read_arrays(bundle / "anchors.safetensors")
    notes["words"] = [f"{word}x" if word.lower() == "queen" else word for word in notes["words"]]
    write_arrays(bundle / "anchors.safetensors", arrays, notes)
    with serving([*APP, "--shared", "--bundle", bundle], folder) as address:
        yield address


def test_pasted_columns_keep_their_labels_apart_and_survive_a_reload(page, app_address):
    long = "a thing that people make and then hold in the hand, for "
    labels = ["Animal", "animal", "ANIMAL "] * 2 + [f"{long}cricket"] * 3 + [f"{long}baseball"] * 3
    pasted = "\n".join(f"{label}\t{text}" for label, text in zip(labels, sentences("bat"), strict=True))
    visit(page, f"{app_address}/senses?from=pasted+sentences&colour=sense")
    page.locator("textarea").fill(pasted)
    page.locator("textarea").press("Control+Enter")
    for _ in ("as pasted", "reloaded"):
        expect(legend(page)).to_have_text(["Animal (6)", f"{long}cricket (3)", f"{long}baseball (3)"])
        parts = lines(page).locator("span, b").all_text_contents()
        assert {"".join(parts[start : start + 3]) for start in range(0, 36, 3)} == set(sentences("bat"))
        expect(page.locator("textarea")).to_have_value(pasted)
        settle(page)
        page.reload()


def test_the_map_and_the_concordance_select_in_each_other_on_a_projector(page, app_address):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{app_address}/senses?word=seal")
    expect(page.locator(".al-concordance")).to_be_in_viewport(ratio=1)
    dots = page.locator(".al-dots circle")
    lines(page).filter(has_text=sentences("seal")[7]).click()
    expect(dots.nth(7)).to_have_attribute("aria-selected", "true")
    dots.nth(2).click(force=True)
    expect(lines(page, selected=True)).to_contain_text([sentences("seal")[2]])

    frame = page.locator(".al-plot svg").bounding_box()
    middle = frame["x"] + frame["width"] / 2
    on_the_left = sum(dot.bounding_box()["x"] < middle for dot in dots.all())
    page.mouse.move(frame["x"] + 2, frame["y"] + 2)
    page.mouse.down()
    for x, y in ((middle, 2), (middle, frame["height"] - 2), (frame["x"] + 2, frame["height"] - 2)):
        page.mouse.move(x, frame["y"] + y)
    page.mouse.up()
    expect(page.get_by_text(f"Move these {on_the_left} usages to")).to_be_visible()
    page.get_by_role("radio", name="Before").click()
    expect(page.locator(".al-space")).to_have_text("Before")
    settle(page)
    visit(page, page.url)
    expect(page.locator(".al-space")).to_have_text("Before")
    expect(lines(page)).to_have_count(on_the_left)
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(lines(page)).to_have_count(12)


def test_senses_are_renamed_corrected_merged_kept_and_exported(page, app_address):
    visit(page, f"{app_address}/senses?word=match&clusters=3")
    button(page, "Rename or merge").click()
    page.get_by_label("New name").filter(visible=True).fill("<b>first</b>")
    page.get_by_role("button", name="Rename", exact=True).click()
    expect(legend(page).first).to_contain_text("<b>first</b>")
    lines(page).last.click()
    type_into(page, "Or to a new one", "odd one")
    expect(legend(page).filter(has_text="odd one")).to_have_text("odd one (1)")
    page.get_by_role("button", name="Rename or merge").nth(1).click()
    page.get_by_role("button", name="Merge into “<b>first</b>”").click()
    expect(legend(page)).to_have_count(3)
    expect(page.get_by_text("have 3 senses, as you corrected them")).to_be_visible()

    visit(page, f"{app_address}/senses?word=match&alpha=1")
    expect(legend(page).filter(has_text="odd one")).to_have_text("odd one (1)")
    senses = [row["sense"] for row in csv.DictReader(downloaded(page, button(page, "CSV")).splitlines())]
    assert (len(senses), senses.count("odd one"), senses.count("<b>first</b>") >= 8) == (12, 1, True)
    page.get_by_role("button", name="Start again").click()
    page.get_by_role("button", name="Delete all my corrections").click()
    expect(page.get_by_role("heading", name="The senses")).to_be_visible()


def test_a_guest_ranks_their_own_files_and_no_other_guest_sees_them(page, chromium, shared_address):
    visit(page, f"{shared_address}/change?from=uploaded+files&words=oxygen,mouse")
    upload(page, **{"bad.csv": "id,year\n1,1840\n"})
    expect(page.get_by_text("no column of sentences")).to_be_visible()
    old = sentences("mouse")[:6] + sentences("oxygen")[::2]
    new = sentences("mouse")[6:] + sentences("oxygen")[1::2]
    upload(page, **{"1900.txt": "\n".join(old), "2000.txt": "\n".join(new)})
    page.get_by_role("button", name="Rank the words").click()
    expect(page.locator(".st-key-ranking").get_by_role("button")).to_have_text(["mouse", "oxygen"])
    page.get_by_role("button", name="oxygen").click()
    expect(lines(page).first).to_contain_text("xygen")
    expect(legend(page)).to_have_text([f"{year}.txt ({len(sentences('oxygen')) // 2})" for year in (1900, 2000)])

    with chromium.new_context() as other_browser:
        other = other_browser.new_page()
        visit(other, page.url)
        expect(other.get_by_text("not among yours")).to_be_visible()
        expect(lines(other)).to_have_count(0)


def test_analogies_take_any_order_and_bar_the_typed_words_in_any_case(page, app_address, shared_address):
    analogy = "usages?" + urlencode({"tab": "Analogies", "analogy": "king + woman - man"})
    visit(page, f"{app_address}/{analogy}")
    expect(page.get_by_text("The textbook answer is")).to_be_visible()
    answers = [chip.rstrip("0123456789.").lower() for chip in page.locator(".al-chip").all_text_contents()]
    assert (len(answers), "queen" in answers, "king" in answers) == (15, True, False)
    visit(page, f"{shared_address}/{analogy}")
    expect(page.get_by_text("keeps no anchor for it, so no space could give it")).to_be_visible()


def test_one_click_explains_a_cosine(page, app_address):
    visit(page, f"{app_address}/?" + urlencode({"s1": "We sat on the river [bank].", "s2": "My [bank] lends money."}))
    page.get_by_text("Why this cosine?").click()
    panel = page.locator(".st-key-explanation")
    expect(panel.locator(".al-why rt")).to_have_count(16)
    expect(panel).to_contain_text("“river”, in sentence 1, matters most")
    expect(panel).to_contain_text("Five of the 768 dimensions")
    expect(panel.locator(".al-chip")).to_have_count(12)


def test_a_dated_table_makes_a_timeline_whose_renamed_sense_outlasts_a_restart(page, tmp_path):
    animals, devices = sentences("mouse")[:6], sentences("mouse")[6:]
    dated = [(text, f"{day} May 185{day}") for day, text in enumerate(animals[:5], 1)]
    dated += [(text, f"199{day}-03-0{day}") for day, text in enumerate([animals[5], *devices], 1)]
    offline = {"HF_HUB_OFFLINE": 1, "HF_HOME": tmp_path}
    with serving(APP, tmp_path, **offline) as address:
        visit(page, f"{address}/senses?from=uploaded+files&word=mouse")
        upload(page, **{"dated.csv": as_csv(["text", "date"], dated[::-1])})
        chart = page.locator(".js-plotly-plot")
        expect(chart.locator(".xtick")).to_have_text(["1850s(5)", "1990s(7)"])
        settle(page)
        page.locator("[class*=st-key-sense_]").filter(has_text="keyboard").get_by_text("Rename or merge").click()
        page.get_by_label("New name").filter(visible=True).fill("device")
        page.get_by_role("button", name="Rename", exact=True).click()
        expect(chart.locator(".legendtext").first).to_have_text("device")
        settle(page)
        chart.locator(".scatterlayer .trace").first.locator(".point").last.click(force=True)
        expect(page.get_by_text("device, 1990s: 6 of 7 usages")).to_be_visible()
    with serving(APP, tmp_path, **offline) as address:
        visit(page, f"{address}/senses?from=uploaded+files&word=mouse")
        rows = list(csv.DictReader(downloaded(page, button(page, "CSV")).splitlines()))
    named = [
        (row["usage"].replace("[", "").replace("]", ""), row["period"]) for row in rows if row["sense"] == "device"
    ]
    assert sorted(named) == [(text, "1990s") for text in sorted(devices)]


def test_a_word_that_is_typed_while_the_source_changes_is_kept(page, app_address):
    def type_word():
        box(page, "Word").fill("seal")
        box(page, "Word").press("Enter")

    slowly = SlowConnection(page).do_both
    visit(page, f"{app_address}/senses?from=pasted+sentences")
    box(page, "Usages from").click()
    slowly(page.get_by_role("option", name="Starter usages").click, type_word)
    expect(page.get_by_text("usages of “seal”")).to_be_visible()
