import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import anchorlens
from anchorlens.bundle.reading import open_bundle
from support.browser import (
    PATIENCE_MS,
    as_owner,
    box,
    copied_link,
    expect_answer,
    go_to,
    open_settings,
    settle,
    type_into,
)

SEARCH = "Find a word, or place a usage"
NEIGHBOURS = ("gained", "lost", "kept")


def drawn(page, word):
    """The labels on the canvas, once it is at rest on this word."""
    expect(page.locator(".al-map")).to_have_attribute("data-drawn", word)
    settle(page)
    expect(page.locator(".al-map")).to_have_attribute("data-drawn", word)
    return page.locator(".al-map li").evaluate_all(
        """items => items.map(({textContent, dataset}) => ({
            text: textContent, kind: dataset.kind,
            box: dataset.box.split(",").map(Number), point: dataset.point.split(",").map(Number),
        }))"""
    )


def of_kind(labels, *kinds):
    return [label for label in labels if label["kind"] in kinds]


def texts(labels, *kinds):
    return {label["text"] for label in of_kind(labels, *kinds)}


def button(page, name):
    return page.locator(".al-map").get_by_role("button", name=name)


def canvas_pixel(page, x, y):
    corner = page.locator(".al-map canvas").bounding_box()
    return corner["x"] + x, corner["y"] + y


def assert_view_is(page, labels, view):
    """The labelled points lie as they do in the bundle's own map of that view."""
    expect(page.locator(".al-map [aria-current=true]")).to_have_text(view.title())
    bundle = open_bundle("roberta-base")
    named = of_kind(labels, "word", *NEIGHBOURS)
    stored = bundle.maps("sgns", "paper").places[view][[bundle.anchors.rows[label["text"]] for label in named]]
    shown = np.array([label["point"] for label in named])
    assert np.corrcoef(stored[:, 0], shown[:, 0])[0, 1] == pytest.approx(1, abs=1e-6)
    assert np.corrcoef(stored[:, 1], shown[:, 1])[0, 1] == pytest.approx(-1, abs=1e-6)


def assert_neighbours_are_named(page, labels, word):
    lens = anchorlens.load()
    old, new = ({word for word, _ in lens.neighbours(word, space=space)} for space in ("before", "after"))
    assert [texts(labels, kind) for kind in NEIGHBOURS] == [new - old, old - new, old & new]
    canvas = page.locator(".al-map canvas").bounding_box()
    boxes = [label["box"] for label in labels]
    for x, y, width, height in boxes:
        assert width / 2 <= x <= canvas["width"] - width / 2
        assert height / 2 <= y <= canvas["height"] - height / 2
    for a, b in combinations(boxes, 2):
        assert abs(a[0] - b[0]) >= (a[2] + b[2]) / 2 or abs(a[1] - b[1]) >= (a[3] + b[3]) / 2


def test_on_a_projector_the_map_can_be_read_and_keeps_its_place(page, chromium, app_address):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{app_address}/map?word=daughter")
    afar = drawn(page, "daughter")
    expect(page.locator(".al-map")).to_be_in_viewport(ratio=1)
    expect(page.locator(".st-key-changes")).to_be_in_viewport(ratio=1)
    canvas = page.locator(".al-map canvas").bounding_box()
    assert canvas["width"] * canvas["height"] > 0.39 * 1280 * 720
    assert len(texts(afar, "region")) >= 10
    assert_neighbours_are_named(page, afar, "daughter")
    assert_view_is(page, afar, "before")

    button(page, "After").click()
    button(page, "Zoom in").click()
    close = drawn(page, "daughter")
    assert_neighbours_are_named(page, close, "daughter")
    assert len(texts(close, "word")) > len(texts(afar, "word"))

    clicked = of_kind(close, "word")[0]
    page.mouse.click(*canvas_pixel(page, *clicked["box"][:2]))
    assert_view_is(page, drawn(page, clicked["text"]), "after")
    expect(box(page, SEARCH)).to_have_value(clicked["text"])
    type_into(page, SEARCH, "bank")
    assert_view_is(page, drawn(page, "bank"), "after")
    page.go_back()
    drawn(page, clicked["text"])

    start = page.locator("[class*=st-key-map_start] button").last
    word = start.inner_text()
    assert page.locator("[class*=st-key-map_start] [role=radiogroup]").inner_text().islower()
    start.click()
    drawn(page, word)
    button(page, "Whole map").click()
    drawn(page, word)
    page.mouse.move(*canvas_pixel(page, 400, 250))
    named = []
    for _ in range(2):
        link = page.url
        page.mouse.wheel(0, -120)
        page.mouse.wheel(0, -120)
        page.wait_for_function("link => location.href != link", arg=link)
        labels = drawn(page, word)
        named.append(len(texts(labels, "word")))
    assert 0 < named[0] < named[1]
    assert_neighbours_are_named(page, labels, word)
    with chromium.new_page(viewport=page.viewport_size) as other:
        as_owner(other.context)
        other.goto(copied_link(page))
        assert drawn(other, word) == labels


def test_a_lasso_lists_its_words_survives_a_reload_and_is_cleared(page, app_address):
    page.goto(f"{app_address}/map?word=daughter&guide=GloVe")
    drawn(page, "daughter")
    button(page, "Lasso").click()
    page.mouse.move(*canvas_pixel(page, 300, 200))
    page.mouse.down()
    for corner in [(550, 200), (550, 450), (300, 450)]:
        page.mouse.move(*canvas_pixel(page, *corner))
    page.mouse.up()
    heading = page.get_by_role("heading", name=re.compile(r"Lassoed words \([\d,]{2,}\)"))
    title = heading.inner_text()
    page.reload()
    expect(heading).to_have_text(title)
    button(page, "Clear lasso").click()
    expect(heading).to_have_count(0)
    expect(page).not_to_have_url(re.compile("lasso"))
    button(page, "List the words in view").press("Enter")
    expect(heading).to_have_text(re.compile(r"\([45],\d{3}\)"))
    expect(page.get_by_text("New neighbours are for strength 0.5")).to_be_in_viewport()

    type_into(page, SEARCH, "We moored by the left [bank] of the river.")
    assert "river" in texts(drawn(page, "[bank]"), *NEIGHBOURS)
    with page.expect_download() as download:
        button(page, "Save").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_in_dark_play_can_be_read_under_the_pointer_and_points_are_sent_once(page, app_address):
    sizes = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
    page.emulate_media(color_scheme="dark")
    page.goto(f"{app_address}/map?word=daughter")
    drawn(page, "daughter")
    play = button(page, "▶ Play")
    play.hover()
    expect(play).to_have_css("color", "rgb(255, 255, 255)")
    expect(play).to_have_css("background-color", "rgb(115, 119, 234)")
    play.click()
    expect(page).to_have_url(re.compile("at=guide"))
    assert_view_is(page, drawn(page, "daughter"), "guide")

    open_settings(page)
    before = page.locator(".al-chip").all_inner_texts()
    page.get_by_test_id("stSidebar").get_by_role("slider").press("End")
    expect(page.locator(".al-chip")).not_to_have_text(before)
    go_to(page, "Build")
    go_to(page, "Map")
    assert_view_is(page, drawn(page, "daughter"), "guide")
    assert len([size for size in sizes if size > 100_000]) == 1


def test_on_a_slow_connection_a_second_click_does_not_undo_the_first(page, app_address):
    held = []
    browsers = []

    def connect(browser):
        browser.connect_to_server().on_message(lambda message: held.append(message) if slow else browser.send(message))
        browsers.append(browser)

    def expect_map():
        earlier = len(held)
        return expect_answer(page, lambda: any(b"anchorlens_map" in message for message in held[earlier:]))

    slow = False
    page.route_web_socket(re.compile("stream"), connect)
    page.goto(f"{app_address}/map?word=daughter")
    labels = drawn(page, "daughter")
    clicked = of_kind(labels, "kept")[0]
    table = page.get_by_text("words whose neighbours changed most")

    slow = True
    with expect_map():
        page.mouse.click(*canvas_pixel(page, *clicked["box"][:2]))
    with expect_map():
        table.click()
    slow = False
    for message in held:
        browsers[0].send(message)
    drawn(page, clicked["text"])
    expect(box(page, SEARCH)).to_have_value(clicked["text"])
    expect(page).to_have_url(re.compile("table=1"))


def test_on_a_phone_a_tap_chooses_its_own_word_and_a_swipe_scrolls(chromium, app_address):
    with chromium.new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True) as page:
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{app_address}/map?word=daughter&frame=-0.5,-1,0.5,0")
        word = "daughter"
        for _ in range(2):
            labels = drawn(page, word)
            page.locator(".al-map").scroll_into_view_if_needed()
            assert_neighbours_are_named(page, labels, word)
            tapped = of_kind(labels, "word")[0]
            page.touchscreen.tap(*canvas_pixel(page, *tapped["box"][:2]))
            word = tapped["text"]
        drawn(page, word)
        for name in ("Before", "After", "Guide"):
            expect(button(page, name)).to_be_in_viewport(ratio=1)

        link = page.url
        x, y = canvas_pixel(page, 150, 250)
        touch = page.context.new_cdp_session(page)
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        for moved in range(30, 200, 30):
            touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [{"x": x, "y": y - moved}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        drawn(page, word)
        assert canvas_pixel(page, 150, 250)[1] < y - 100
        assert page.url == link

        page.locator(".al-map canvas").scroll_into_view_if_needed()
        x, y = canvas_pixel(page, 160, 200)
        for kind, spread in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchMove", 80)):
            fingers = [{"x": x, "y": y - spread}, {"x": x, "y": y + spread}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function(  # the fingers are four times as far apart, so the frame is a quarter as wide
            """() => {
                const [left, , right] = new URLSearchParams(location.search).get("frame").split(",");
                return Math.abs(right - left - 1 / 4) < 0.02;
            }"""
        )
