import re
import sys

import pytest
from playwright.sync_api import expect

import anchorlens
from support import PUBLIC_DATA, ROOT, WIC_ZIP, needs_wic
from support.browser import APP, OWNER_KEY, box, drag, go_to, metric, serving, settle, type_into, visit

FIRST, SECOND = "The referee stopped the match.", "He lit two matches in the dark."


def type_search_and_open_a_flip(page, address):
    visit(page, address)
    expect(page.get_by_text("Model ready")).to_be_visible()
    settle(page)
    type_into(page, "Sentence 1", FIRST)
    type_into(page, "Sentence 2", SECOND)
    expected = anchorlens.load().compare(FIRST, SECOND)
    expect(metric(page, "Cosine before")).to_have_text(f"{expected.before:.3f}")
    expect(metric(page, "Cosine after")).to_have_text(f"{expected.after:.3f}")

    go_to(page, "Map")
    type_into(page, "Find a word, or place a usage", "bank")
    expect(page.get_by_role("heading", name="Neighbours of “bank”")).to_be_visible()
    old, new = ([word for word, _ in anchorlens.load().neighbours("bank", space=s)] for s in ("before", "after"))
    expect(page.locator(".st-key-changes .al-gained")).to_have_text([word for word in new if word not in old])

    go_to(page, "Compare")
    expect(box(page, "Sentence 2")).to_have_value(SECOND)

    go_to(page, "Flips")
    cell = page.locator(".st-key-cell_different_same_different button")
    count = cell.inner_text().split()[0]
    cell.click()
    expect(page.get_by_role("heading", name=f"Labelled different, judged same → different ({count})")).to_be_visible()
    settle(page)
    pairs = page.locator(".st-key-pairs")
    word, after = pairs.locator("mark").first.inner_text(), float(re.search(r"after (\S+)", pairs.inner_text())[1])
    pairs.get_by_role("button", name="Study").first.click()
    page.get_by_role("button", name="Open in Compare").click()
    expect(box(page, "Sentence 1")).to_have_value(re.compile(re.escape(f"[{word}]")))
    assert float(metric(page, "Cosine after").inner_text()) == pytest.approx(after, abs=0.01)


def test_without_wic(page, app_address):
    type_search_and_open_a_flip(page, app_address)
    expect(page.get_by_text("daughter (paper)")).to_have_count(0)
    go_to(page, "Flips")
    expect(page.get_by_text("WiC is not available, so the starter pairs are shown")).to_be_visible()
    expect(page.get_by_text("Starter pairs, not WiC")).to_be_visible()
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{app_address}/flips?pairs=starter")
    for part in (page.locator(".st-key-pairs .al-usage").nth(1), page.locator(".js-plotly-plot")):
        expect(part).to_be_in_viewport(ratio=0.8)


@needs_wic
def test_with_wic(page, tmp_path, roberta):
    with serving(APP, tmp_path, ANCHORLENS_DATA=PUBLIC_DATA) as address:
        type_search_and_open_a_flip(page, address)
        page.get_by_text("daughter (paper)").click()
        expect(page.get_by_text("0.48 before and 0.67 after")).to_be_visible()
        go_to(page, "Flips")
        expect(page.get_by_text("of 1,400 verdicts flip")).to_be_visible()
        page.get_by_role("button", name="Back to the list").click()
        settle(page)
        drag(page, page.locator(".js-plotly-plot"), [(0.4, 0.3), (0.7, 0.7)])
        expect(page.get_by_role("heading", name="Selected in the chart")).to_be_visible()
        page.get_by_role("button", name="Clear selection").click()
        expect(page.get_by_role("heading", name="Flipped pairs")).to_be_visible()


def test_typed_markup_stays_text(page, app_address):
    odd = "**a** <b>x</b> $y$ :smile: www.a.org -> `z`"
    visit(page, app_address)
    type_into(page, "Sentence 1", f"=1 <i>and</i> [{odd}]")
    expect(page.locator(".al-usage").first).to_have_text(f"=1 <i>and</i> {odd}")
    type_into(page, "Sentence 2", "Nothing is marked.")
    message = page.get_by_test_id("stAlert").filter(has_text="marks no word")
    assert odd in message.inner_text().replace("\u2060", "")
    expect(message.locator("a, b, strong, code")).to_have_count(0)


def test_with_no_model_a_deep_link_and_an_upload_still_work(page, tmp_path):
    plain = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        "--server.headless=true",
        "--server.port={port}",
    ]
    with serving(plain, tmp_path, HF_HUB_CACHE=tmp_path / "empty", HF_HUB_OFFLINE=1) as address:
        visit(page, f"{address}/flips")
        assert f"Open Anchorlens at {address}/?key={OWNER_KEY}" in (tmp_path / "server.log").read_text()
        assert "Network URL" not in (tmp_path / "server.log").read_text()
        expect(page.get_by_text("Model unavailable").first).to_be_visible()
        go_to(page, "Compare")
        page.get_by_text("plant", exact=True).click()
        expect(page.get_by_text("The gap, which is what tells senses apart")).to_be_visible()
        type_into(page, "Sentence 1", "A new [plant].")
        expect(page.get_by_text("could not be loaded")).to_be_visible()
        expect(box(page, "Sentence 1")).to_have_value("A new [plant].")
        expect(page.get_by_text("Check the name")).to_have_count(0)
        page.get_by_role("button", name="Use elmo-small").click()
        expect(metric(page, "Cosine after")).to_be_visible()
        if WIC_ZIP.is_file():
            go_to(page, "Flips")
            page.get_by_role("button", name="Upload WiC").click()
            page.locator("input[type=file]").set_input_files(WIC_ZIP)
            expect(page.get_by_text("of 1,400 verdicts flip")).to_be_visible()
