"""Quick clicks, uploads and shared computers, on one server. Each test is a new guest, with an empty workspace."""

import csv
import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from anchorlens.bundle.reading import open_bundle
from anchorlens.bundle.scores import PairScores
from anchorlens.datasets.pair_files import read_files
from anchorlens.datasets.starter import starter_pairs
from anchorlens.io.spreadsheet import as_csv
from support.browser import box, button, choose, metric, serving, settle, visit
from support.planted import cross_validated

PAIRS = starter_pairs().pairs[:40]
# The app, with a line in readings.txt for each time that it parses an upload.
COUNTING_APP = """
from anchorlens.cli.main import main
from anchorlens.workspace import uploads

def counted(files, *rest, read_files=uploads.read_files):
    with open("readings.txt", "a") as log:
        print(*files, file=log)
    return read_files(files, *rest)

uploads.read_files = counted
main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("flips")


@pytest.fixture(scope="module")
def address(tiny_bundle, folder):
    command = [sys.executable, "-c", COUNTING_APP, "--no-browser", "--port", "{port}"]
    with serving([*command, "--shared", "--bundle", tiny_bundle], folder) as served:
        yield served


def pairs_file(count):
    """Its column llm is wrong on every fourth pair."""
    rows = [[p.first.marked, p.second.marked, p.same, p.same == bool(n % 4)] for n, p in enumerate(PAIRS[:count])]
    return as_csv(["sentence1", "sentence2", "label", "llm"], rows).encode()


def upload(page, name, data):
    settle(page)
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_a_note_is_saved_once_no_step_is_lost_and_the_pair_is_found_again(page, address):
    visit(page, f"{address}/flips?pairs=starter&show=all")
    button(page, "Study").click()
    for number in (1, 2, 3):
        expect(page.get_by_text(f"Pair {number} of")).to_be_visible()
        settle(page)
        page.get_by_label("Add a note").fill(f"remark {number}")
        button(page, "Next").click()
    expect(page.get_by_text("Pair 4 of")).to_be_visible()
    settle(page)
    with page.expect_navigation(wait_until="commit"):  # the address changes before the page is drawn again
        button(page, "Next").click()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("Pair 6 of")).to_be_visible()

    page.get_by_role("tab", name="Notebook").click()
    expect(page.locator(".al-note")).to_have_count(3)
    assert sorted(page.locator(".al-note").all_text_contents()) == ["remark 1", "remark 2", "remark 3"]
    button(page, "Study").click()
    expect(page.get_by_text(re.compile(r"Pair \d of 3$"))).to_be_visible()
    page.get_by_placeholder("Words, sentences and notes").fill("remark 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Matching pairs (1)")).to_be_visible()


def test_compare_opens_under_the_systems_of_the_page_and_back_restores_them(page, address):
    key = "after/glove/standardised/1"
    sides = f"before=roberta-base/raw&after=roberta-base/{key}"
    visit(page, f"{address}/flips?pairs=starter&{sides}&t_after=0.4&pair={PAIRS[0].key}")
    accuracy = metric(page, "Accuracy after").inner_text()
    button(page, "Open in Compare").click()
    expect(box(page, "Sentence 1")).to_have_value(PAIRS[0].first.marked)
    cosine = open_bundle("roberta-base").scores("starter").systems[key].cosines[0]
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{cosine:.3f}")
    expect(page).to_have_url(re.compile("(?=.*guide=glove)(?=.*recipe=standardised)(?=.*alpha=1)"))
    page.go_back()
    expect(page.locator(".st-key-open_pair")).to_be_visible()
    expect(metric(page, "Accuracy after")).to_have_text(accuracy)


def test_each_upload_stays_itself_and_starting_afresh_leaves_nothing(page, address, folder):
    visit(page, f"{address}/flips?pairs=upload")
    upload(page, "wrong.pdf", b"%PDF-1.4")
    expect(page.get_by_text("It is a PDF")).to_be_visible()
    upload(page, "mine.csv", pairs_file(11))
    expect(page.get_by_text("11 of 11 rows were read")).to_be_visible()
    settle(page)
    older = page.url
    choose(page, "Pairs", "Upload your own")
    upload(page, "mine.csv", pairs_file(12))
    expect(box(page, "Pairs")).to_have_value("mine.csv (2)")
    settle(page)
    box(page, "Pairs").click()
    page.get_by_role("option", name="mine.csv", exact=True).click()
    expect(page.get_by_text("11 of 11 rows were read")).to_be_visible()

    (kept,) = folder.glob(f"desk/guests/*/uploads/{re.search('own-[0-9a-f]+', older)[0]}")
    (kept / "upload.json").write_text("{")
    visit(page, older)
    expect(page.get_by_text("not kept here")).to_be_visible()
    upload(page, "mine.csv", pairs_file(11))
    expect(page.get_by_text("11 of 11 rows were read")).to_be_visible()

    (key,) = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "anchorlens_key"]
    settle(page)
    choose(page, "Pairs", "Starter pairs")
    page.get_by_role("tab", name="Notebook").click()
    button(page, "Your key").click()
    box(page, "A key from another browser").fill(key)
    with page.expect_navigation(url=f"{address}/flips"):
        button(page, "Start afresh").click()
    page.get_by_role("tab", name="Notebook").click()
    button(page, "Your key").click()
    expect(box(page, "A key from another browser")).to_have_value("")
    assert key not in page.content() + str(page.context.cookies())
    assert "mine.csv" not in page.content()


def test_fitted_thresholds_show_held_out_figures_and_predictions_take_a_side(page, address, folder):
    visit(page, f"{address}/flips?pairs=upload")
    upload(page, "forty.csv", pairs_file(40))
    button(page, "Systems").click()
    expect(page.get_by_text("Such as an LLM's")).to_be_visible()
    upload(page, "short.txt", b"T\nF\n")
    expect(page.get_by_text("has 2 predictions, but there are 40 pairs")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Score 40 pairs").click()
    button(page, "Thresholds").click()
    page.get_by_text("Fit them on these pairs").click()
    expect(page.get_by_text("The figures are held-out")).to_be_visible()
    page.keyboard.press("Escape")

    (scores,) = folder.glob("desk/guests/*/uploads/*/*.safetensors")
    cosines = PairScores.load(scores).systems["after/random/paper/0.5"].cosines
    pairs = read_files({"forty.csv": pairs_file(40)}).pairs
    held_out = cross_validated(pairs, cosines)
    assert held_out.accuracy != ((cosines >= held_out.threshold) == pairs.same).mean()
    expect(metric(page, "Accuracy after")).to_have_text(f"{held_out.accuracy:.1%}")
    choose(page, "Show", "all")
    with page.expect_download() as download:
        button(page, "CSV").click()
    rows = list(csv.DictReader(Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines()))
    assert sum(row["outcome"] in ("fixed", "stayed right") for row in rows) / 40 == held_out.accuracy

    button(page, "Systems").click()
    upload(page, "oracle.txt", "\n".join(str(pair.same) for pair in PAIRS).encode())
    expect(metric(page, "Accuracy of the predictions")).to_have_text("100.0%")
    settle(page)
    choose(page, "Before", "Predictions in the column llm")
    expect(metric(page, "Accuracy of the predictions")).to_have_text("75.0%")
    visit(page, page.url)
    expect(metric(page, "Accuracy of the predictions")).to_have_text("75.0%")
    expect(metric(page, "Accuracy of the model")).to_have_text(f"{held_out.accuracy:.1%}")


def test_an_upload_is_parsed_once(page, address, folder):
    visit(page, f"{address}/flips?pairs=upload")
    upload(page, "once.csv", pairs_file(12))
    button(page, "Score 12 pairs").click()
    expect(metric(page, "Accuracy after")).to_be_visible()
    visit(page, page.url)
    assert (folder / "readings.txt").read_text().split().count("once.csv") == 1
