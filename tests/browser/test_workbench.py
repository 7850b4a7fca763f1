import csv
import json
import re

from playwright.sync_api import expect

import anchorlens
from anchorlens.datasets.starter import starter_pairs
from anchorlens.io.spreadsheet import as_csv
from support.browser import APP, box, choose, downloaded, go_to, metric, serving, settle, type_into, visit

ODD = "=1+1 **not** <i>markup</i>, $5 or $6: the cat"


def test_an_upload_is_sliced_and_tagged_and_the_tag_outlives_the_server(page, tiny_bundle, tmp_path):
    rows = [[p.first.marked, p.second.marked, "yes" if p.same else "no"] for p in starter_pairs().pairs[:40]]
    rows += [[ODD.replace("cat", "[cat]"), "Two [cats].", "yes"], ["No mark here.", "Nor there.", "no"]]
    with (tmp_path / "mine.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My pairs"], ["Sentence 1", "Sentence 2", "Gold"], *rows])

    with serving(APP, tmp_path, ANCHORLENS_BUNDLES=tiny_bundle) as address:
        visit(page, f"{address}/flips")
        choose(page, "Pairs", "Upload your own")
        page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
        expect(page.get_by_text("41 of 42 rows were read")).to_be_visible()
        expect(page.get_by_text("UTF-16, separated by semicolons, 1 title row skipped")).to_be_visible()
        expect(page.get_by_role("row").filter(has_text="share no content word")).to_contain_text("44")
        page.get_by_role("button", name="Score 41 pairs").click()
        page.get_by_role("tab", name="Slices").click()
        chart = page.locator(".st-key-slices .js-plotly-plot")
        expect(chart.locator(".ytick").first).to_be_visible()
        settle(page)
        place = ["Word form: different" in tick for tick in chart.locator(".ytick").all_text_contents()].index(True)
        chart.locator(".bars .point").nth(place).click(force=True)
        expect(page).to_have_url(re.compile("slice=Word"))
        settle(page)
        choose(page, "Show", "all")
        page.get_by_placeholder("Words, sentences and notes").fill("markup")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Matching pairs (1)")).to_be_visible()
        settle(page)
        page.get_by_role("button", name="Study").click()
        expect(page.locator(".st-key-open_pair .al-usage").first).to_have_text(ODD)
        expect(page.locator(".st-key-open_pair .al-row")).to_have_count(4)
        settle(page)
        type_into(page, "Tags", "my <tag>")
        expect(page.locator(".st-key-open_pair").get_by_test_id("stButtonGroup")).to_contain_text("my <tag>")
        page.get_by_label("Add a note").fill("@check $this$")
        page.get_by_label("Add a note").blur()
        expect(page.locator(".al-note")).to_have_text("@check $this$")
        view = page.url.removeprefix(address)

    with serving(APP, tmp_path, ANCHORLENS_BUNDLES=tiny_bundle) as address:
        visit(page, address + view)
        expect(page.locator(".st-key-open_pair")).to_contain_text("my <tag>")
        expect(box(page, "Slice")).to_have_value("Word form: different")
        expect(page.locator(".st-key-open_pair .al-row")).to_have_count(4)  # the page runs again when the model loads
        settle(page)
        page.get_by_role("tab", name="Notebook").click()
        exported = json.loads(downloaded(page, page.get_by_role("button", name="Export")))
        assert [entry["tags"] for entry in exported["pairs"]] == [["my <tag>"]]
        page.get_by_role("button", name=re.compile(r"my <tag> \(1\)")).click()
        record = json.loads(downloaded(page, page.get_by_role("button", name="JSON Lines")))
        assert (record["sentence1"], record["tags"], record["notes"]) == (ODD, ["my <tag>"], ["@check $this$"])
        assert (record["dataset"], record["after_system"]) == ("mine.csv", "tiny: paper, random, alpha 0.5")
        (row,) = csv.DictReader(downloaded(page, page.get_by_role("button", name="CSV")).splitlines())
        assert (row["sentence1"], row["notes"]) == (f"'{ODD}", "'@check $this$")
        page.locator(".js-plotly-plot").first.hover()
        picture = downloaded(page, page.locator('.modebar-btn[data-title^="Download"]').first)
        assert (picture[:4], "Cosine after" in picture, "<image" in picture) == ("<svg", True, False)


def test_an_upload_is_swept_and_two_rows_open_in_flips_and_the_table_is_latex(page, tiny_model, tiny_bundle, tmp_path):
    rows = [[pair.first.marked, pair.second.marked, pair.same] for pair in starter_pairs().pairs[:60]]
    (tmp_path / "mine.csv").write_text(as_csv(["sentence1", "sentence2", "label"], rows))
    expected = anchorlens.sweep(tmp_path / "mine.csv", [tiny_model()], ["1", "2"])
    with serving(APP, tmp_path, ANCHORLENS_BUNDLES=tiny_bundle) as address:
        visit(page, f"{address}/sweep?new=1&pairs=upload&layers=1+2")
        page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
        choose(page, "Models", str(tiny_model()))
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".al-answer")).to_contain_text("Of 10 systems")
        settle(page)
        choose(page, "After", "layer 2, whitened")
        page.get_by_role("button", name="Open in Flips").click()
        for side, row in (("before", 0), ("after", 9)):
            expect(metric(page, f"Accuracy {side}")).to_have_text(f"{expected.score[row]:.1%}")
        go_to(page, "Sweep")
        latex = downloaded(page, page.get_by_role("button", name="LaTeX"))
        assert (latex.count("whitened"), f"whitened & {100 * expected.score[9]:.1f}" in latex) == (2, True)
