import re

from playwright.sync_api import expect

from anchorlens.anchors.run import read_run
from anchorlens.building.request import BuildRequest
from anchorlens.workspace.builds import Build
from support.browser import APP, box, choose, go_to, serving, settle, type_into, visit


def press(where, name):
    where.get_by_role("button", name=name).click()


def test_a_models_name_is_enough_and_too_few_words_are_refused_before_start(page, app_address):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, f"{app_address}/build")
    choose(page, "Model to build for", "answerdotai/ModernBERT-base")
    main = page.get_by_test_id("stMain")
    start = main.get_by_role("button", name=re.compile("Start$"))
    for said in ("Corpus: gensim", "Language: English", "Guide: SGNS", "Name: modernbert-base", "on this CPU"):
        expect(main).to_contain_text(said)
    expect(start).to_be_enabled()
    expect(start).to_be_in_viewport(ratio=1)

    page.get_by_text("Change these choices").click()
    type_into(page, "Words", "1000")
    expect(main).to_contain_text("the fit will be weak")
    type_into(page, "Words", "100")
    page.reload()
    expect(main).to_contain_text("100 words are too few. A model 768 wide needs")
    expect(start).to_be_disabled()


def test_a_failed_build_is_edited_outlives_its_server_and_works_on_every_page(
    page, tiny_model, tiny_run, corpus_file, tmp_path
):
    words = read_run(tiny_run).words
    for name, count in (("few", 5), ("weak", 40)):
        rows = [f"{word} {row % 7} {row % 5} {row % 3} {row}\n" for row, word in enumerate(words[:count])]
        (tmp_path / f"{name}.txt").write_text("".join(rows), encoding="utf-8")
    card = page.locator(".st-key-build_mine")
    offline = {"HF_HUB_OFFLINE": 1, "HF_HOME": tmp_path}

    with serving(APP, tmp_path, **offline) as address:
        visit(page, f"{address}/build?name=mine&words=300&guides={tmp_path / 'few.txt'}")
        choose(page, "Model to build for", str(tiny_model()))
        page.get_by_text("Change these choices").click()
        choose(page, "Corpus", str(corpus_file))
        press(page, re.compile("Start$"))
        expect(card).to_contain_text("too small for the guide few")

        press(card, "Edit settings")
        expect(page.get_by_role("heading", name="Settings of mine")).to_be_visible()
        expect(box(page, "Words")).to_have_value("300")
        press(page.locator(".st-key-build_guides"), "Clear all")
        settle(page)
        choose(page, "Static vectors (guides)", str(tmp_path / "weak.txt"))
        expect(page.get_by_text("Guide: weak")).to_be_visible()
        press(page, re.compile("Start$"))
        expect(card.get_by_role("button", name="Cancel")).to_be_visible()

    with serving(APP, tmp_path, **offline) as address:
        visit(page, f"{address}/build")
        expect(card.get_by_text("done", exact=True)).to_be_visible(timeout=400_000)
        expect(card.get_by_test_id("stAlert")).to_contain_text("few for 16 dimensions")
        press(card, "Open")
        expect(page.get_by_role("heading", level=1)).not_to_contain_text("Build")
        for title in ("Compare", "Map", "Flips"):
            go_to(page, title)
            expect(page.get_by_test_id("stSidebar").locator("input").first).to_have_value("mine")
            expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)
            if title == "Map":
                expect(page.locator(".al-map[data-drawn] li").nth(10)).to_be_attached()

        run = tmp_path / "desk/builds/runs/mine"
        # This process has the server's workspace.
        Build("borrower", BuildRequest("", anchors=str(run), guides={"model": "model"})).save()
        visit(page, f"{address}/build")
        for name in ("mine", "borrower"):
            assert run.exists()
            press(page.locator(f".st-key-build_{name}"), "Delete")
            press(page, "Delete for good")
            expect(page.locator(f".st-key-build_{name}")).to_have_count(0)
        assert not run.exists()
