"""The app as a real server, and a visitor in Chromium."""

import os
import re
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

from anchorlens.workspace import guests
from anchorlens.workspace import guests as owner
from support import COMMAND, free_port

PATIENCE_MS = 90_000
LESSONS = ("Method", "Usages", "Layers")  # these are in a menu
PAGES = ("Compare", "Map", "Senses", "Change", "Flips", "Sweep", "Results", "Build", *LESSONS)
# Streamlit says "not running" until a busy server begins to answer, so this watches the connection itself.
_ANSWERED = """() => {
    if (!window.connection) {
        const state = window.connection = {isWaiting: false, heard: 0};
        const send = WebSocket.prototype.send;
        const hear = () => Object.assign(state, {isWaiting: false, heard: performance.now()});
        WebSocket.prototype.send = function (message) {
            state.isWaiting ||= message[0] >> 3 === 11;  // the number of BackMsg's field rerun_script
            this.addEventListener("message", hear);
            send.call(this, message);
        };
    }
    return !window.connection.isWaiting && performance.now() - window.connection.heard > 150;
}"""
OWNER_KEY = guests.new_key()
APP = [*COMMAND, "app", "--no-browser", "--port", "{port}"]


@contextmanager
def serving(command, folder, port=None, key=OWNER_KEY, **environment):
    """Run a server whose command has {port} in it, and yield its address. Its log must stay clean.

    Datasets are fetched through a proxy that nothing listens on, so a download always fails.
    """
    port, log = port or free_port(), folder / "server.log"
    if key:
        (folder / "desk").mkdir(exist_ok=True)
        (folder / "desk" / owner.KEY_FILE).write_text(key)
    environment = os.environ | {
        "ANCHORLENS_DATA": str(folder / "data"),
        "ANCHORLENS_DESK": str(folder / "desk"),
        "https_proxy": f"http://127.0.0.1:{free_port()}",
        "no_proxy": "127.0.0.1",
        **{name: str(value) for name, value in environment.items()},
    }
    words = [str(word).format(port=port) for word in command]
    with log.open("w") as output:
        server = subprocess.Popen(words, cwd=folder, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        _wait_for(server, f"http://127.0.0.1:{port}", log)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()
    assert not re.search("Traceback|Warning|deprecated", log.read_text()), log.read_text()


def _wait_for(server, address, log):
    direct, deadline = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(f"{address}/_stcore/health", timeout=2):
            return
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")


def as_owner(context):
    """Give a browser the cookie that the owner's link would."""
    context.add_cookies([{"name": owner.cookie_name(OWNER_KEY), "value": OWNER_KEY, "url": "http://127.0.0.1"}])


def copied_link(page):
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".al-link small")).to_contain_text("Cop")
    return page.url


def settle(page):
    """Wait until the page's script has finished."""
    page.wait_for_timeout(300)
    page.wait_for_function(_ANSWERED, polling=100, timeout=PATIENCE_MS)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


@contextmanager
def expect_answer(page, has_come):
    """After the block, wait for an answer that the test holds back from the page, where `settle` cannot see it."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    yield
    while not has_come():
        assert time.monotonic() < deadline, "The server did not answer."
        page.wait_for_timeout(50)


def visit(page, address):
    page.goto(address)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    settle(page)


def go_to(page, title):
    if title in LESSONS:
        page.get_by_test_id("stTopNavSection").filter(visible=True).click()
        page.get_by_role("menuitem", name=title).click()
    else:
        page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).click()
    settle(page)


def open_settings(page):
    """Unfold the sidebar's guide, recipe and alpha."""
    if not box(page, "Static vectors (guide)").is_visible():
        page.get_by_text("Transform settings").click()


def box(page, label):
    """The page's own, where the sidebar has a box with the same label."""
    return page.locator(f'input[aria-label="{label}"]').last


def button(page, name):
    return page.get_by_role("button", name=name).first


def type_into(page, label, text):
    box(page, label).fill(text)
    box(page, label).press("Enter")
    settle(page)


def choose(page, label, option):
    """Pick an option of a list by typing it, or add it where the list takes new ones."""
    box(page, label).click()
    type_into(page, label, option)
    page.keyboard.press("Escape")


def metric(page, label):
    """The figure on one of Compare's cards, or in one of Streamlit's."""
    cards = page.locator(".al-card, [data-testid=stMetric]").filter(has_text=label)
    return cards.locator(".al-value, [data-testid=stMetricValue]")


def drag(page, chart, corners):
    """Drag through points given as shares of the plotting area."""
    area = chart.locator(".nsewdrag")
    area.scroll_into_view_if_needed()
    frame = area.bounding_box()
    points = [(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=3)
    page.mouse.up()
    settle(page)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text(encoding="utf-8-sig")
