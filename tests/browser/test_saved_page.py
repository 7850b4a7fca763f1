"""A saved page, opened from disk with the network off."""

import pytest
from playwright.sync_api import expect

import anchorlens
from anchorlens.datasets.starter import starter_usages
from anchorlens.evaluation.ranking import rank_systems
from anchorlens.io.paths import workspace_folder
from anchorlens.workspace.notebook import Notebook
from anchorlens.workspace.sweeps import kept_sweeps
from support.browser import button, downloaded, metric, visit

ODD = "</script><img src=x onerror=alert(1)> <b>bold</b>"


@pytest.fixture
def offline(chromium):
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield page
        assert faults == []


def test_the_apps_own_buttons_save_its_numbers_and_a_map_that_plays(page, offline, app_address, tmp_path):
    saved = tmp_path / "saved.html"
    for route, shown in (("", ".al-value"), ("map?word=bank", ".al-row .al-gained")):
        visit(page, f"{app_address}/{route}")
        saved.write_text(downloaded(page, button(page, "Save as a page")), encoding="utf-8")
        offline.goto(saved.as_uri())
        assert set(offline.locator(shown).all_inner_texts()) >= {page.locator(shown).last.inner_text()}
        expect(offline.locator("footer")).to_contain_text(
            "roberta-base. The guide SGNS, the recipe paper and alpha 0.5"
        )
    expect(offline.locator(".al-map")).to_have_attribute("data-drawn", "bank")
    start = offline.locator(".al-map li").first.get_attribute("data-point")
    button(offline, "Play").click()
    expect(offline.locator(".al-map [aria-current=true]")).to_have_text("Guide")
    expect(offline.locator(".al-map li").first).not_to_have_attribute("data-point", start)


def test_every_part_fits_in_one_file_and_text_stays_text(offline, roberta, tmp_path):
    lens = anchorlens.load()
    sentences = [f"A [bank] {ODD}", "The river [bank]."]
    usages = [sentences[0], *(one.usage.marked for one in starter_usages() if one.word == "bank")]
    flips = lens.flips("starter")
    flipped = flips[flips.outcome.isin(["fixed", "broken"])]
    sweep = kept_sweeps(own=False)["sweep"]
    pairs = sweep.pairs()
    table = rank_systems(pairs, sweep.scores(pairs.pairs.digest).systems)
    Notebook(workspace_folder(), "mine").add_note(pairs.pairs.pairs[flipped.index[0]], ODD)
    assert "onerror" not in lens.report(tmp_path / "bare.html", pairs="starter").read_text("utf-8")

    saved = lens.report(
        tmp_path / "all.html", sentences, "bank", "starter", usages=usages, sweep=table, notebook="mine"
    )
    assert saved.stat().st_size < 8e6
    offline.goto(saved.as_uri())
    expect(metric(offline, "Cosine after")).to_have_text(f"{lens.compare(*sentences).after:.3f}")
    expect(offline.locator(".al-good, .al-bad")).to_have_count(len(flipped))
    expect(offline.locator(".al-note")).to_have_text(ODD)
    expect(offline.get_by_role("option").filter(has_text=ODD)).to_have_count(1)
    expect(offline.locator(".js-plotly-plot .trace").first).to_be_attached()
    expect(offline.locator("img")).to_have_count(0)
