"""A checkout's app on loopback, and visitors to it: one in Chromium, or a class that speaks Streamlit's protocol."""

import asyncio
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, islice, product
from pathlib import Path
from typing import Any

import numpy as np
import websockets
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from anchorlens.datasets.starter import starter_pairs
from anchorlens.workspace import guests

HERE = Path(__file__).resolve().parents[1]
OWNER_KEY = guests.new_key()
PERIOD = 10.0  # seconds between a visitor's pairs
READING_SECONDS = 3.0
SETTINGS = list(product(("sgns", "glove", "fasttext"), ("paper", "standardised")))
PAGES = ("map", "flips", "results", "method", "usages", "layers", "build")


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def peak_gigabytes(self) -> float:
        """On Linux."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e9


@contextmanager
def serving(checkout: Path, *flags: str) -> Iterator[Server]:
    """Yield as soon as the port answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "anchorlens", "--no-browser", "--port", str(port), *flags]
    with tempfile.TemporaryDirectory() as workspace:
        Path(workspace, guests.KEY_FILE).write_text(OWNER_KEY)
        environment = os.environ | {"ANCHORLENS_DESK": workspace, "PYTHONPATH": str(checkout / "core")}
        process = subprocess.Popen(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield Server(port, process.pid)
        finally:
            process.kill()
            process.wait()


def new_pairs() -> Iterator[tuple[str, str]]:
    """Starter pairs with a number in front, so that no cache has either sentence."""
    pairs = starter_pairs().pairs
    for n in count():
        pair = pairs[37 * n % len(pairs)]
        yield f"{n}: {pair.first.marked}", f"{n}: {pair.second.marked}"


class Visitor:
    """Each action returns the seconds until the server's answer had ended."""

    def __init__(self, socket: Any, query: str) -> None:
        self.elements: dict[str, list[Any]] = defaultdict(list)
        self._socket = socket
        self._query = query
        self._page_hash = ""
        self._fragment_of_box: dict[str, str] = {}

    async def open(self, page: str = "") -> float:
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = self._query
        return await self._run(request)

    async def type(self, sentences: Sequence[str]) -> float:
        request = self._on_this_page()
        boxes = [box for box in self.elements["text_input"] if box.label.startswith("Sentence")]
        for box, sentence in zip(boxes, sentences, strict=True):
            request.rerun_script.widget_states.widgets.add(id=box.id, string_value=sentence)
            request.rerun_script.fragment_id = self._fragment_of_box[box.id]
        return await self._run(request)

    async def wait_for_the_model(self) -> None:
        while not any("Model ready" in shown.body for shown in self.elements["markdown"]):
            await asyncio.sleep(1)
            await self.open()

    def cosines(self) -> list[float]:
        """Compare's three figures."""
        html = "".join(element.body for element in self.elements["html"])
        figures = re.findall(r'class="al-value">([^<]+)', html)
        return [float(figure) for figure in figures]

    def errors(self) -> list[str]:
        alerts = [alert.body for alert in self.elements["alert"] if alert.format in (alert.ERROR, alert.WARNING)]
        return alerts + [exception.type for exception in self.elements["exception"]]

    def _on_this_page(self) -> BackMsg:
        request = BackMsg()
        request.rerun_script.page_script_hash = self._page_hash
        request.rerun_script.query_string = self._query
        return request

    async def _run(self, request: BackMsg) -> float:
        began = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        self.elements = defaultdict(list)
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            if message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - began
            self._take(message)

    def _take(self, message: ForwardMsg) -> None:
        if message.HasField("navigation"):
            self._page_hash = message.navigation.page_script_hash
        element = message.delta.new_element
        if kind := element.WhichOneof("type"):
            self.elements[kind].append(getattr(element, kind))
        if kind == "text_input":
            self._fragment_of_box[element.text_input.id] = message.delta.fragment_id


@asynccontextmanager
async def visiting(server: Server, query: str = "") -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {"subprotocols": ["streamlit"], "max_size": None, "open_timeout": None, "ping_interval": None}
    cookie = {"Cookie": f"{guests.cookie_name(OWNER_KEY)}={OWNER_KEY}"}
    async with websockets.connect(address, additional_headers=cookie, **options) as socket:
        yield Visitor(socket, query)


@dataclass
class Lesson:
    """Each typed pair's wait, and its setting, sentences and cosines."""

    waits: list[float] = field(default_factory=list)
    answers: list[tuple[tuple[str, str], tuple[str, str], list[float]]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


async def teach(server: Server, visitors: int, seconds: float) -> Lesson:
    """Each visitor types a new pair every ten seconds, and after every second pair looks at another page."""
    async with visiting(server) as teacher:
        await teacher.wait_for_the_model()
    lesson = Lesson()
    pairs = new_pairs()

    async def attend(number: int, delay: float) -> None:
        await asyncio.sleep(delay)
        setting = SETTINGS[number % len(SETTINGS)]
        async with visiting(server, "guide={}&recipe={}".format(*setting)) as visitor:
            began = time.monotonic()
            await visitor.open()
            for turn in range(1, int(seconds / PERIOD) + 1):
                await asyncio.sleep(began + turn * PERIOD - time.monotonic())
                sentences = next(pairs)
                lesson.waits.append(await visitor.type(sentences))
                lesson.answers.append((setting, sentences, visitor.cosines()))
                lesson.errors += visitor.errors()
                if (turn + number) % 2:
                    await visitor.open(PAGES[(turn // 2 + number) % len(PAGES)])
                    await asyncio.sleep(READING_SECONDS)
                    await visitor.open()

    await asyncio.gather(*map(attend, range(visitors), np.random.default_rng(0).uniform(0, PERIOD, visitors)))
    return lesson


# Timed inside the page, from the key or the click until the change is there, the script has ended and a frame is drawn.
WATCH = """condition => { window.waited = new Promise(done => {
    let began; const holds = new Function(`return ${condition}`);
    for (const name of ['keydown', 'click']) addEventListener(name, e => began = e.timeStamp, true);
    const end = () => setTimeout(() => done((performance.now() - began) / 1000));
    const look = () => began && holds() ? requestAnimationFrame(end) : setTimeout(look, 5);
    look();
}) }"""


def typed_pair_waits(server: Server, count: int) -> list[float]:
    """Each box is entered in turn, as a person must. The second one is timed."""
    waits = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.port}/?key={OWNER_KEY}")
        page.get_by_text("Model ready").wait_for(timeout=300_000)
        for sentences in islice(new_pairs(), count):
            for place, sentence in enumerate(sentences):
                page.wait_for_timeout(300)
                page.locator(f'input[aria-label="Sentence {place + 1}"]').fill(sentence)
                shown = (
                    f"document.querySelectorAll('.al-usage')[{place}]?.textContent.startsWith('{sentence.split()[0]}')"
                )
                page.evaluate(WATCH, f"{shown} && document.querySelector('[data-test-script-state=notRunning]')")
                page.wait_for_timeout(100)
                page.keyboard.press("Enter")
                seconds = page.evaluate("window.waited")
            waits.append(seconds)
    return waits
