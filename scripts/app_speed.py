"""What one visitor waits for in Chromium: the first chart, a new pair, and a switch of page."""

import shutil
import time
from itertools import islice

import numpy as np
from playwright.sync_api import Page, sync_playwright
from serving import PAGES, new_pairs, server

STARTS = 3
TYPED = 20
ROUNDS = 4
CHART = "document.querySelector('[data-stale=false] .js-plotly-plot .main-svg')"
FINISHED = "document.querySelector('[data-test-script-state=notRunning]')"
# Timed inside the page, from the key or the click until the change is there and the script has ended.
WATCH = """condition => { window.waited = new Promise(done => {
    let began; const holds = new Function(`return ${condition}`);
    for (const name of ['keydown', 'click']) addEventListener(name, e => began = e.timeStamp, true);
    const look = () => began && holds() ? done((performance.now() - began) / 1000) : setTimeout(look, 5);
    look();
}) }"""


def new_pair(page: Page, number: int, sentences: tuple[str, str]) -> float:
    """Each box is entered in turn, as a person must. The second one is timed."""
    for place, sentence in enumerate(sentences):
        box = page.locator(f'input[aria-label="Sentence {place + 1}"]')
        box.fill(sentence)
        shown = f"document.querySelectorAll('.al-usage')[{place}]?.textContent.startsWith('{number}: ')"
        page.evaluate(WATCH, f"{shown} && {FINISHED}")
        box.press("Enter")
        seconds = page.evaluate("window.waited")
        page.wait_for_timeout(400)
    return seconds


def switch(page: Page, name: str) -> float:
    title = page.locator("h1").inner_text()
    moved = f"(document.querySelector('h1')?.innerText ?? `{title}`) != `{title}`"
    conditions = [moved, FINISHED] if name == "build" else [moved, FINISHED, CHART]
    page.evaluate(WATCH, " && ".join(conditions))
    page.get_by_role("link", name=name.title()).click()
    seconds = page.evaluate("window.waited")
    page.wait_for_timeout(1500)
    return seconds


def time_typing_and_switching(page: Page) -> None:
    page.get_by_text("Model ready").wait_for(timeout=300_000)
    times = [new_pair(page, number, pair) for number, pair in enumerate(islice(new_pairs(), TYPED))]
    print(f"A new pair: median {np.median(times):.2f} s, most {max(times):.2f} s")
    switches: dict[str, list[float]] = {name: [] for name in (*PAGES, "compare")}
    for _ in range(ROUNDS):
        for name in switches:
            switches[name].append(switch(page, name))
    for name, (first, *later) in switches.items():
        print(f"To {name}: first {first:.2f} s, later a median of {np.median(later):.2f} s")


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"])
    for start in range(1, STARTS + 1):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        began = time.perf_counter()
        with server() as (port, _):
            page.goto(f"http://127.0.0.1:{port}", wait_until="commit")
            page.wait_for_function(CHART, polling=20)
            print(f"From the command to the first chart: {time.perf_counter() - began:.1f} s", flush=True)
            if start == STARTS:
                time_typing_and_switching(page)
        page.close()
