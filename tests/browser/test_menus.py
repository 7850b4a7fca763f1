"""A widget that is out of sight must not bring back a value that was changed meanwhile."""

import re

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from support.browser import button, choose, expect_answer, open_settings, settle, type_into, visit


def open_menu(page, name):
    button(page, name).click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_visible()
    settle(page)
    return page.get_by_test_id("stPopoverBody")


def close_menu(page):
    page.get_by_role("heading", level=1).click(force=True)
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)


def choose_blended(page):
    open_settings(page)
    page.get_by_test_id("stSidebar").get_by_test_id("stRadio").get_by_text("blended", exact=True).click()
    expect(page).to_have_url(re.compile("recipe=blended"))
    settle(page)


def test_the_thresholds_of_another_recipe_are_not_taken_as_dragged(page, app_address):
    visit(page, f"{app_address}/flips?pairs=starter")
    thresholds = open_menu(page, "Thresholds").inner_text()
    close_menu(page)
    choose_blended(page)
    choose(page, "Show", "all")
    assert "show=all" in page.url
    assert not re.search("t_before|t_after", page.url)

    menu = open_menu(page, "Thresholds")
    assert menu.inner_text() != thresholds
    fitted = float(re.search(r"after \(fitted: (.+)\)", menu.inner_text())[1])
    for step in (1, 2):
        menu.get_by_role("slider").last.press("ArrowRight")
        expect(page).to_have_url(re.compile(f"t_after={fitted + step / 100:g}"))
        settle(page)


def test_nor_are_they_by_a_click_that_comes_before_the_browser_has_heard_of_the_change(page, app_address):
    answers, is_holding = [], False

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda answer: answers.append((socket, answer)) if is_holding else socket.send(answer))

    def run_has_finished():
        return any(ForwardMsg.FromString(answer).HasField("script_finished") for _, answer in answers)

    page.route_web_socket(re.compile("_stcore/stream"), relay)
    visit(page, f"{app_address}/flips?pairs=starter")
    open_menu(page, "Thresholds")
    close_menu(page)
    open_settings(page)
    is_holding = True
    with expect_answer(page, run_has_finished):
        page.get_by_test_id("stRadio").get_by_text("blended", exact=True).click()
    page.get_by_text("With a note", exact=True).click()
    is_holding = False
    for socket, answer in answers:
        socket.send(answer)
    expect(page).to_have_url(re.compile("noted=1"))
    settle(page)
    assert not re.search("t_before|t_after", page.url)


def test_a_mix_set_by_a_button_outlasts_the_next_change(page, app_address):
    visit(page, f"{app_address}/layers?gamma=2&mix={','.join('1' * 13)}")
    page.get_by_text("Set the mix").click()
    chart, slider = page.locator(".js-plotly-plot").bounding_box(), page.locator(".stMain .stSlider").first
    assert slider.bounding_box()["x"] > chart["x"] + chart["width"]
    page.get_by_text("Set the mix").click()
    button(page, "As fitted").click()
    settle(page)
    type_into(page, "Sentence 1", "They sat on the [bank].")
    assert not re.search("mix=|gamma=", page.url)


def test_what_back_has_undone_stays_undone(page, app_address):
    visit(page, f"{app_address}/flips?pairs=starter")
    for menu, label, value in (("Sample", "Seed", "7"), ("Systems", "After", "roberta-large")):
        before = page.url
        open_menu(page, menu)
        type_into(page, label, value)
        assert page.url != before
        close_menu(page)
        page.go_back()
        settle(page)
        page.get_by_text("With a note", exact=True).click()
        settle(page)
        assert page.url != before
        assert not re.search("seed=|after=", page.url)


def test_a_folded_sidebar_follows_back_too(page, app_address):
    visit(page, f"{app_address}/flips?pairs=starter")
    choose_blended(page)
    page.get_by_text("Transform settings").click()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_visible()
    settle(page)
    page.go_back()
    settle(page)
    choose(page, "Show", "all")
    assert page.url == f"{app_address}/flips?pairs=starter&show=all"
