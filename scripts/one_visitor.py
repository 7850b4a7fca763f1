"""What one visitor waits for in Chromium: a new pair, a change of strength, and the Map."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright
from serving import HERE, OWNER_KEY, new_pairs, serving

VISITS = 3  # each in a new browser profile, which has not loaded the Map's scripts
TYPED = 5
STRENGTH_KEYS = ("ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight")
LATER_OPENINGS = 2
GROUPS = {"Compare": "Explore", "Map": "Explore"}

FINISHED = "document.querySelector('[data-test-script-state=notRunning]')"
COSINE_AFTER = "document.querySelectorAll('.al-value, [data-testid=stMetricValue]')[2]?.textContent"
TITLE = "document.querySelector('h1')?.textContent"
MAP_DRAWN = "document.querySelector('.al-map[data-drawn], [data-stale=false] .js-plotly-plot canvas')"
# Timed inside the page, from the key or the click until the change is there, the script has ended and a frame is drawn.
WATCH = """condition => { window.waited = new Promise(done => {
    let began; const holds = new Function(`return ${condition}`);
    for (const name of ['keydown', 'click']) addEventListener(name, e => began = e.timeStamp, true);
    const end = () => setTimeout(() => done((performance.now() - began) / 1000));
    const look = () => began && holds() ? requestAnimationFrame(end) : setTimeout(look, 5);
    look();
}) }"""


def waited(page: Page, pause_ms: int) -> float:
    seconds = page.evaluate("window.waited")
    page.wait_for_timeout(pause_ms)
    return seconds


def new_pair(page: Page, sentences: tuple[str, str]) -> float:
    """Each box is entered in turn, as a person must. The second one is timed."""
    for place, sentence in enumerate(sentences):
        box = page.locator(f'input[aria-label="Sentence {place + 1}"]')
        box.fill(sentence)
        number = sentence.partition(" ")[0]
        shown = f"document.querySelectorAll('.al-usage')[{place}]?.textContent.startsWith('{number}')"
        page.evaluate(WATCH, f"{shown} && {FINISHED}")
        page.wait_for_timeout(100)
        page.keyboard.press("Enter")
        seconds = waited(page, 300)
    return seconds


def change_strength(page: Page, key: str) -> float:
    page.evaluate(WATCH, f"{COSINE_AFTER} != '{page.evaluate(COSINE_AFTER)}' && {FINISHED}")
    page.keyboard.press(key)
    return waited(page, 300)


def link_to(page: Page, name: str) -> Locator:
    """Earlier commits have no groups of pages."""
    group = page.get_by_role("button", name=GROUPS[name], exact=True)
    if not group.count():
        return page.get_by_role("link", name=name)
    group.click()
    page.wait_for_timeout(300)
    return page.get_by_role("menuitem", name=name)


def switch(page: Page, name: str, drawn: str) -> float:
    link = link_to(page, name)
    title = page.evaluate(TITLE)
    page.evaluate(WATCH, f"({TITLE} ?? `{title}`) != `{title}` && {drawn} && {FINISHED}")
    link.click()
    return waited(page, 800)


def visit(page: Page, pairs: Iterator[tuple[str, str]], times: dict[str, list[float]]) -> None:
    page.get_by_text("Model ready").wait_for(timeout=300_000)
    page.wait_for_timeout(1000)
    times["pair"] += [new_pair(page, pair) for pair in islice(pairs, TYPED)]
    if page.get_by_text("Transform settings").count():
        page.get_by_text("Transform settings").click()
    page.get_by_test_id("stSidebar").get_by_role("slider").focus()
    page.wait_for_timeout(600)
    times["strength"] += [change_strength(page, key) for key in STRENGTH_KEYS]
    times["first map"].append(switch(page, "Map", MAP_DRAWN))
    for _ in range(LATER_OPENINGS):
        switch(page, "Compare", COSINE_AFTER)
        times["later map"].append(switch(page, "Map", MAP_DRAWN))


def waits(checkout: Path, visits: int = VISITS) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    pairs = new_pairs()
    with sync_playwright() as playwright, serving(checkout) as server:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        for _ in range(visits):
            with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                page.goto(f"http://127.0.0.1:{server.port}/?key={OWNER_KEY}")
                visit(page, pairs, times)
    return times


if __name__ == "__main__":
    for action, times in waits(HERE).items():
        print(f"{action}: median {np.median(times):.2f} s, most {max(times):.2f} s")
