"""What a typist waits for while another visitor's large file is read, and then scored."""

import asyncio
import csv
import io
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from serving import HERE, Server, new_pairs, serving
from visiting import Visitor, visiting

ROWS = 30_000
TYPED = 20
PAUSE = 0.3
# Run in the server's environment, which names its workspace.
KEEP_UPLOAD = """
import sys
from anchorlens.utils.paths import workspace_folder
from anchorlens.workspace.uploads import keep_upload
print(keep_upload(workspace_folder(), {"large.csv": sys.stdin.buffer.read()}).name)
"""


def upload(server: Server) -> str:
    """Its name. Each text is three sentences long."""
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["sentence1", "sentence2"])
    for pair in islice(new_pairs(), ROWS):
        plain = [sentence.replace("[", "").replace("]", "") for sentence in pair]
        writer.writerow([" ".join([sentence, *plain]) for sentence in pair])
    command = [sys.executable, "-c", KEEP_UPLOAD]
    kept = subprocess.run(command, input=table.getvalue(), env=server.environment, stdout=subprocess.PIPE, text=True)
    kept.check_returncode()
    return kept.stdout.strip()


async def type_one(typist: Visitor, pairs: Iterator[tuple[str, str]]) -> float:
    await asyncio.sleep(PAUSE)
    seconds = await typist.type(next(pairs))
    assert len(typist.cosines()) == 3, typist.errors()
    return seconds


async def type_beside(server: Server, name: str) -> dict[str, list[float]]:
    pairs = new_pairs()
    async with visiting(server) as typist, visiting(server, f"pairs={name}") as other:
        await typist.wait_for_the_model()
        await type_one(typist, pairs)
        times = {"alone": [await type_one(typist, pairs) for _ in range(TYPED // 2)], "read": []}
        reading = asyncio.create_task(other.open("flips"))
        while not reading.done():
            times["read"].append(await type_one(typist, pairs))
        await other.press("Score")
        assert other.elements["progress"], "the file is not being scored"
        times["scored"] = [await type_one(typist, pairs) for _ in range(TYPED)]
    return times


def waits(checkout: Path) -> dict[str, list[float]]:
    """The typist's waits: "alone", while the file is "read", and while it is "scored"."""
    with serving(checkout) as server:
        return asyncio.run(type_beside(server, upload(server)))


if __name__ == "__main__":
    for phase, times in waits(HERE).items():
        print(phase, *(f"{seconds:.2f}" for seconds in times))
