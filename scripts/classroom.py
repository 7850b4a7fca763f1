"""A class at once: visitors on real connections to a shared app, on Linux.

Each has their own guide and recipe, types a new pair every ten seconds, and after every second pair looks at another
page and comes back. Afterwards the cosines that they were shown are computed again, by the library alone.
"""

import argparse
import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from serving import HERE, PAGES, Server, new_pairs, serving
from visiting import Visitor, visiting

import anchorlens
from anchorlens.analysis.wording import guide_title

PERIOD = 10.0
READING_SECONDS = 3.0
MAX_CHECKED = 120
SETTINGS = list(itertools.product(("sgns", "glove", "fasttext"), ("paper", "standardised")))
Pairs = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Answer:
    setting: tuple[str, str]
    sentences: tuple[str, str]
    cosines: list[float]


@dataclass
class Record:
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    answers: list[Answer] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    peak_gigabytes: float = 0
    cpu_seconds: float = 0

    def add(self, kind: str, seconds: float, visitor: Visitor) -> None:
        self.times[kind].append(seconds)
        self.errors += [f"{kind}: {error}" for error in visitor.errors()]


async def attend(server: Server, number: int, delay: float, seconds: float, pairs: Pairs, record: Record) -> None:
    await asyncio.sleep(delay)
    guide, recipe = SETTINGS[number % len(SETTINGS)]
    async with visiting(server, f"guide={guide_title(guide)}&recipe={recipe}") as visitor:
        began = time.monotonic()
        record.add("arrive", await visitor.open(), visitor)
        for turn in range(1, int(seconds / PERIOD) + 1):
            await asyncio.sleep(began + turn * PERIOD - time.monotonic())
            sentences = next(pairs)
            record.add("new pair", await visitor.type(sentences), visitor)
            record.answers.append(Answer((guide, recipe), sentences, visitor.cosines()))
            if len(visitor.cosines()) != 3:
                record.errors.append("new pair: no result")
            if (turn + number) % 2:
                page = PAGES[(turn // 2 + number) % len(PAGES)]
                record.add(page, await visitor.open(page), visitor)
                await asyncio.sleep(READING_SECONDS)
                record.add("compare", await visitor.open(), visitor)


async def teach(server: Server, visitors: int, seconds: float, pairs: Pairs) -> Record:
    async with visiting(server) as teacher:  # who opens the app first, and waits for the model
        await teacher.wait_for_the_model()
    record = Record()
    cpu_before = server.cpu_seconds()
    delays = np.random.default_rng(0).uniform(0, PERIOD, visitors)
    await asyncio.gather(*(attend(server, n, delay, seconds, pairs, record) for n, delay in enumerate(delays)))
    record.cpu_seconds = server.cpu_seconds() - cpu_before
    record.peak_gigabytes = server.peak_gigabytes()
    return record


def lesson(checkout: Path, visitors: int, seconds: float) -> Record:
    with serving(checkout, "--shared") as server:
        return asyncio.run(teach(server, visitors, seconds, new_pairs()))


def wrong_results(record: Record) -> tuple[int, int]:
    """How many were wrong, and of how many checked. They are taken from all over the lesson."""
    checked = record.answers[:: len(record.answers) // MAX_CHECKED + 1]
    lenses = {setting: anchorlens.load(guide=setting[0], recipe=setting[1]) for setting in SETTINGS}
    wrong = 0
    for answer in checked:
        right = lenses[answer.setting].compare(*answer.sentences)
        expected = [right.raw, right.before, right.after]
        if len(answer.cosines) != 3 or not np.allclose(answer.cosines, expected, rtol=0, atol=6e-4):
            wrong += 1
    return wrong, len(checked)


def summary(record: Record) -> str:
    lines = []
    for kind, times in record.times.items():
        median, high, most = np.percentile(times, [50, 95, 100])
        lines.append(f"{kind:9} {len(times):4} times: median {median:.2f} s, 95% {high:.2f} s, most {most:.2f} s")
    lines.append(f"The server took {record.cpu_seconds:.0f} s of CPU time, and at most {record.peak_gigabytes:.2f} GB.")
    return "\n".join([*lines, f"Errors: {len(record.errors)}", *set(record.errors)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=180)
    args = parser.parse_args()
    record = lesson(HERE, args.visitors, args.seconds)
    print(summary(record), flush=True)
    print("Wrong results: {} of {} checked".format(*wrong_results(record)))
