import re
import shutil

from playwright.sync_api import expect

from anchorlens.datasets.starter import starter_pairs
from support.browser import APP, PAGES, button, choose, serving, type_into, visit

RESULTS = ".js-plotly-plot, .al-map[data-drawn], .al-gauge, .al-dots circle, .al-chip, .stExpander .stMarkdownBadge"


def test_every_route_opens_with_no_model_or_data_and_a_deep_link_may_come_first(page, tmp_path):
    with serving(APP, tmp_path, HF_HUB_OFFLINE=1, HF_HOME=tmp_path) as address:
        for title in reversed(PAGES):
            visit(page, f"{address}/{title.lower()}")
            expect(page).to_have_title(f"{title} · Anchorlens")
            shown = page.get_by_role("button", name="Start") if title == "Build" else page.locator(RESULTS)
            expect(shown.first).to_be_visible()
            has_settings = title not in ("Results", "Sweep", "Build")
            expect(page.get_by_test_id("stSidebar")).to_have_count(int(has_settings))
        visit(page, f"{address}/usages?word=spring&colour=cluster")
        expect(page.get_by_text("usages of “spring”")).to_be_visible()


def test_guests_keep_their_notes_apart_and_links_hold_no_key(page, chromium, tiny_bundle, tmp_path):
    with serving([*APP, "--shared", "--bundle", tiny_bundle], tmp_path) as address:
        visit(page, f"{address}/flips?pairs=starter")
        button(page, "Study").click()
        expect(page.locator(".st-key-open_pair .al-row")).to_have_count(4)
        expect(page.get_by_text("Model ready").first).to_be_visible()
        type_into(page, "Tags", "only mine")
        link, (key,) = page.url, [c["value"] for c in page.context.cookies() if c["name"] == "anchorlens_key"]
        visit(page, link)
        expect(page.locator(".st-key-open_pair")).to_contain_text("only mine")
        assert key not in link

        with chromium.new_page() as other:
            visit(other, link)
            expect(other.locator(".st-key-open_pair")).to_contain_text("Kept in the notebook")
            expect(other.get_by_text("only mine")).to_have_count(0)
            other.get_by_role("tab", name="Notebook").click()
            other.get_by_role("button", name="Your key").click()
            type_into(other, "A key from another browser", key)
            other.get_by_role("button", name="Use that key").click()
            expect(other.get_by_role("button", name="only mine (1)")).to_be_visible()


def test_only_a_direct_visit_with_the_printed_link_is_the_owners(chromium, tmp_path):
    offline = {"HF_HUB_OFFLINE": 1, "HF_HOME": tmp_path, "key": None}
    with chromium.new_page() as page:
        with serving(APP, tmp_path, **offline) as address:
            (query,) = re.findall(f"Open Anchorlens at {address}/(\\S+)", (tmp_path / "server.log").read_text())
            through_a_proxy = address.replace("127.0.0.1", "class.localhost")
            for link in (f"{address}/build", f"{address}/build?key=wrong", f"{through_a_proxy}/build{query}"):
                page.goto(link)
                expect(page.get_by_text("starts no builds")).to_be_visible()
            page.goto(f"{address}/build{query}")
            expect(button(page, "Start")).to_be_visible()
            assert "key" not in page.url
        with serving(APP, tmp_path, **offline) as address:
            page.goto(f"{address}/build")
            expect(button(page, "Start")).to_be_visible()


def test_starting_afresh_empties_every_tab(chromium, tiny_bundle, tmp_path):
    with serving([*APP, "--shared", "--bundle", tiny_bundle], tmp_path) as address, chromium.new_context() as context:
        first, second = context.new_page(), context.new_page()
        visit(first, f"{address}/flips?pairs=starter&pair={starter_pairs().keys[0]}")
        expect(first.get_by_text("Model ready").first).to_be_visible()
        type_into(first, "Tags", "only mine")
        visit(second, first.url)
        expect(second.get_by_text("only mine").first).to_be_visible()
        link = first.url
        first.get_by_role("tab", name="Notebook").click()
        button(first, "Your key").click()
        button(first, "Start afresh").click()
        expect(second).not_to_have_url(link)
        visit(second, link)
        expect(second.locator(".st-key-open_pair")).to_contain_text("Kept in the notebook")
        expect(second.get_by_text("only mine")).to_have_count(0)


def test_a_damaged_bundle_says_what_to_do_and_leaves_the_others(page, tiny_bundle, tmp_path):
    folder = shutil.copytree(tiny_bundle, tmp_path / "torn")
    (folder / "transforms/random.paper.safetensors").write_bytes(b"torn")
    with serving([*APP, "--bundle", folder], tmp_path) as address:
        page.goto(address)
        expect(page.get_by_text("Copy it again, or rebuild it")).to_be_visible()
        choose(page, "Model", "roberta-base")
        expect(page.get_by_text("this pair").first).to_be_visible()
