"""How long visitors wait, in this checkout and in an earlier one, as a Markdown table.

Machines differ, so each target is a share of the earlier checkout's time in the same run. It takes about ten minutes.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import classroom
import large_file
import numpy as np
import one_visitor
from serving import HERE

Row = tuple[str, str, str, str]  # what is measured, the earlier figure, this one, and the target
MAX_SECONDS_FOR_100 = 5
MAX_GIGABYTES_FOR_100 = 3


def against(title: str, earlier: float, now: float, share: float, base: float | None = None) -> Row:
    """The target is `share` of `base`, which is the earlier figure unless it is given."""
    target = share * (base or earlier)
    return title, f"{earlier:.2f} s", f"{now:.2f} s", f"{target:.2f} s: {'met' if now <= target else 'missed'}"


def browser_rows(earlier: Path, seconds: float) -> Iterator[Row]:
    old = {action: np.median(times) for action, times in one_visitor.waits(earlier).items()}
    new = {action: np.median(times) for action, times in one_visitor.waits(HERE).items()}
    yield against("A newly typed pair, to its result", old["pair"], new["pair"], 0.5)
    yield against("The first opening of Map", old["first map"], new["first map"], 0.5)
    yield against("Later openings of Map", old["later map"], new["later map"], 0.5)
    yield against("A change of strength", old["strength"], new["strength"], 0.15 / 0.5, base=old["pair"])


def slow_answer(record: classroom.Record) -> float:
    return float(np.percentile(record.times["new pair"], 95))


def checked(record: classroom.Record) -> str:
    wrong, count = classroom.wrong_results(record)
    return f"{len(record.errors)} errors, {wrong} wrong of {count} checked, {record.peak_gigabytes:.2f} GB"


def class_rows(earlier: Path, seconds: float) -> Iterator[Row]:
    old = classroom.lesson(earlier, 30, seconds)
    new = classroom.lesson(HERE, 30, seconds)
    yield against("30 visitors typing, 95th percentile", slow_answer(old), slow_answer(new), 1.5 / 4.2)
    yield "30 visitors, the server's CPU time", f"{old.cpu_seconds:.0f} s", f"{new.cpu_seconds:.0f} s", ""


def crowd_rows(earlier: Path, seconds: float) -> Iterator[Row]:
    record = classroom.lesson(HERE, 100, seconds)
    print(classroom.summary(record), file=sys.stderr)
    is_met = slow_answer(record) <= MAX_SECONDS_FOR_100
    target = f"{MAX_SECONDS_FOR_100} s: {'met' if is_met else 'missed'}"
    yield "100 visitors typing, 95th percentile", "", f"{slow_answer(record):.2f} s", target
    yield "100 visitors, errors and peak memory", "", checked(record), f"None, and {MAX_GIGABYTES_FOR_100} GB"


def file_rows(earlier: Path, seconds: float) -> Iterator[Row]:
    """For this checkout alone, since the file is stored through the library's internals."""
    times = large_file.waits(HERE)
    titles = {"alone": "with no file", "read": "while a large file is read", "scored": "while it is scored"}
    for phase, title in titles.items():
        figure = f"{np.median(times[phase]):.2f} s, at most {max(times[phase]):.2f} s"
        yield f"The server's answer to a pair, {title}", "", figure, ""


PARTS: dict[str, Callable[[Path, float], Iterator[Row]]] = {
    "browser": browser_rows,
    "class": class_rows,
    "crowd": crowd_rows,
    "file": file_rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the folder of an earlier checkout, as `git worktree add` makes")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seconds", type=float, default=60, help="the length of each class")
    args = parser.parse_args()
    print("| | Earlier | Now | Target |\n|---|---|---|---|")
    for part in args.parts:
        for row in PARTS[part](args.earlier.resolve(), args.seconds):
            print(f"| {' | '.join(row)} |", flush=True)
