"""A class at once: visitors on real connections to a shared app, on Linux.

Each has their own guide and recipe, types a new pair every ten seconds, and after every second pair looks at another
page and comes back. Afterwards every cosine that they were shown is computed again, by the library alone.
"""

import argparse
import asyncio
import itertools
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import websockets
from serving import PAGES, new_pairs, server
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import anchorlens
from anchorlens.analysis.wording import guide_title
from anchorlens.bundle.scores import SPACES
from anchorlens.recipes import RECIPES
from anchorlens.utils.vectors import paired_cosines

PERIOD = 10.0
READING_SECONDS = 3.0
SETTINGS = list(itertools.product(("sgns", "glove", "fasttext"), RECIPES))
PAIRS = new_pairs()


@dataclass
class Record:
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    shown: dict[tuple[str, str], list[Any]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


class Visitor:
    """Speaks Streamlit's own protocol, as a browser does, but draws nothing and keeps no cache."""

    def __init__(self, socket: Any, setting: tuple[str, str], record: Record) -> None:
        self.socket = socket
        self.setting = setting
        self.record = record
        self.elements: dict[str, list[Any]] = {}

    async def run(self, kind: str, page: str = "", typed: tuple[str, ...] = ()) -> None:
        began = time.perf_counter()
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = f"guide={guide_title(self.setting[0])}&recipe={self.setting[1]}"
        for box, sentence in zip(self.elements.get("text_input", ()), typed, strict=False):
            request.rerun_script.widget_states.widgets.add(id=box.id, string_value=sentence)
        await self.socket.send(request.SerializeToString())
        self.elements = defaultdict(list)
        while not (message := ForwardMsg.FromString(await self.socket.recv())).HasField("script_finished"):
            if name := message.delta.new_element.WhichOneof("type"):
                self.elements[name].append(getattr(message.delta.new_element, name))
        self.record.times[kind].append(time.perf_counter() - began)
        self.record.errors += [f"{kind}: {error.type}" for error in self.elements["exception"]]
        self.record.errors += [f"{kind}: {a.body}" for a in self.elements["alert"] if a.format in (a.ERROR, a.WARNING)]
        if page != "build" and not self.elements["plotly_chart"]:
            self.record.errors.append(f"{kind}: no chart")
        if typed:
            self.record.shown[self.setting].append((typed, [float(m.body) for m in self.elements["metric"]]))


def connect(port: int) -> Any:
    return websockets.connect(f"ws://127.0.0.1:{port}/_stcore/stream", subprotocols=["streamlit"], max_size=None)


async def attend(port: int, number: int, delay: float, seconds: float, record: Record) -> None:
    await asyncio.sleep(delay)
    async with connect(port) as socket:
        visitor = Visitor(socket, SETTINGS[number % len(SETTINGS)], record)
        began = time.monotonic()
        await visitor.run("arrive")
        for turn in range(1, int(seconds / PERIOD) + 1):
            await asyncio.sleep(began + turn * PERIOD - time.monotonic())
            await visitor.run("new pair", typed=next(PAIRS))
            if (turn + number) % 2:
                page = PAGES[(turn // 2 + number) % len(PAGES)]
                await visitor.run(page, page)
                await asyncio.sleep(READING_SECONDS)
                await visitor.run("compare")


def gigabytes(pid: int, name: str = "VmRSS") -> float:
    return int(re.findall(rf"{name}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e9


async def lesson(port: int, pid: int, visitors: int, seconds: float) -> Record:
    async with connect(port) as socket:  # the teacher opens the app first, and waits for the model
        teacher = Visitor(socket, SETTINGS[0], Record())
        while not any("Model ready" in shown.body for shown in teacher.elements.get("markdown", ())):
            await asyncio.sleep(1)
            await teacher.run("arrive")
    record = Record()
    delays = np.random.default_rng(0).uniform(0, PERIOD, visitors)
    class_ = asyncio.gather(*(attend(port, n, delay, seconds, record) for n, delay in enumerate(delays)))
    while not (await asyncio.wait([class_], timeout=1))[0]:
        record.memory.append(gigabytes(pid))
    class_.result()
    return record


def wrong_results(record: Record) -> int:
    wrong = 0
    for (guide, recipe), seen in record.shown.items():
        lens = anchorlens.load(guide=guide, recipe=recipe)
        sentences = []
        for typed, _ in seen:
            sentences += typed
        spaces = (lens.embed(sentences, space) for space in SPACES)
        expected = np.transpose([paired_cosines(rows[::2], rows[1::2]) for rows in spaces])
        for (_, shown), right in zip(seen, expected, strict=True):
            wrong += len(shown) != len(right) or np.abs(shown - right).max() > 6e-4
    return int(wrong)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=180)
    args = parser.parse_args()
    with server("--shared") as (port, pid):
        record = asyncio.run(lesson(port, pid, args.visitors, args.seconds))
        peak = gigabytes(pid, "VmHWM")
    for kind, times in record.times.items():
        median, high, most = np.percentile(times, [50, 95, 100])
        print(f"{kind:9} {len(times):4} times: median {median:.2f} s, 95th percentile {high:.2f} s, most {most:.2f} s")
    sixths = " ".join(f"{part.mean():.2f}" for part in np.array_split(np.array(record.memory), 6))
    print(f"Memory, GB: peak {peak:.2f}; the mean in each sixth of the time {sixths}")
    print(f"Errors: {len(record.errors)}", *set(record.errors), sep="\n", flush=True)
    print(f"Wrong results: {wrong_results(record)}")
