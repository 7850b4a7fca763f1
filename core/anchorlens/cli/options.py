"""Options that commands share, and what they print: results on standard output, and all else on standard error."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option

from anchorlens.encoders.spec import DTYPES, parse_layers
from anchorlens.errors import AnchorlensError
from anchorlens.io import progress
from anchorlens.io.spreadsheet import as_csv

if TYPE_CHECKING:
    from anchorlens.evaluation.system import System


def _positive(typed: str | int) -> int:
    digits = str(typed).replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise BadParameter(f"{typed!r} is not a whole number of 1 or more.")
    return int(digits)


def _dtype(typed: str) -> str:
    name = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}.get(typed, typed)
    if name not in DTYPES:
        raise BadParameter(f"{typed!r} is not a number type. Use {', '.join(DTYPES)}.")
    return name


def count(help: str) -> Any:
    """An option that takes a whole number, with or without commas."""
    return Option(parser=_positive, metavar="N", help=help)


Corpus = Annotated[list[str], Argument(help="Files, folders or globs; or wikipedia, or gensim-sample.")]
Format = Annotated[str | None, Option(help="Such as text, csv, jsonl or conllu. The content tells it.")]
TextColumn = Annotated[str | None, Option(help="The name or number of the column that holds the text.")]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1250. The content tells it.")]
Language = Annotated[str, Option(help="A code such as fr, or en,zh for mixed text.")]
Columns = Annotated[
    list[str], Option(metavar="ROLE=NAME", help="Give a role a column, by name or number; ROLE= for none.")
]
Layers = Annotated[str | None, Option(help="Such as 7-12, where 0 is the input layer. The default is the upper half.")]
Echo = Annotated[bool | None, Option("--echo/--no-echo", help="Give each text twice. It is on for causal models.")]
Template = Annotated[str | None, Option(help="How to mark the word for the model, such as '<t> {word} </t>'.")]
Device = Annotated[str, Option(help="cpu, cuda, cuda:N or mps. auto heeds ANCHORLENS_DEVICE.")]
Dtype = Annotated[str, Option(parser=_dtype, metavar="TYPE", help="fp32, bf16 or fp16. auto is bf16 where it is fast.")]
Bundle = Annotated[str, Option(help="A shipped name, a folder, a zip, or hf://user/repo.")]
Guide = Annotated[str | None, Option(help="The default is sgns, or else the bundle's first.")]
Recipe = Annotated[str | None, Option(help="paper, standardised or blended. The default is the bundle's.")]
Alpha = Annotated[float, Option(help="How far to move towards the guide, from 0 to 1.")]
Space = Literal["raw", "before", "after"]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]


def layers_of(typed: str | None) -> tuple[int, ...] | None:
    return None if typed is None else parse_layers(typed)


def open_system(bundle: str, guide: str | None, recipe: str | None, alpha: float) -> "System":
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.evaluation.system import System

    return System(open_bundle(bundle), guide and guide.lower(), recipe, alpha)


def system_settings(system: "System") -> dict[str, object]:
    """The bundle options as they were understood, for a JSON result."""
    return {"bundle": system.bundle.name, "guide": system.guide, "recipe": system.recipe, "alpha": system.alpha}


def parse_columns(entries: Sequence[str]) -> dict[str, str]:
    if odd := [entry for entry in entries if "=" not in entry]:
        raise AnchorlensError(f"--column takes ROLE=NAME, such as sentence1=premise; it was given {odd[0]!r}.")
    return {role.strip().lower(): name for role, _, name in (entry.partition("=") for entry in entries)}


def parse_guides(entries: list[str]) -> dict[str, str]:
    """`model` and `corpus` may stand alone, and then name themselves."""
    named = [f"{entry}={entry}" if entry in ("model", "corpus") else entry for entry in entries]
    return parse_named(named, "--guide")


def parse_named(entries: list[str], flag: str) -> dict[str, str]:
    """Read a flag's NAME=VALUE entries."""
    named: dict[str, str] = {}
    for entry in entries:
        name, _, value = entry.partition("=")
        if not name or not value:
            raise AnchorlensError(f"{flag} takes NAME=..., as in {flag} glove=...; it was given {entry!r}.")
        if name.lower() in named:
            raise AnchorlensError(f"{flag} names {name} twice.")
        named[name.lower()] = value
    return named


def emit(as_json: bool, result: object, text: str) -> None:
    """Print the result as JSON if that was asked for, with NaN as null, and otherwise the text."""
    if as_json:
        text = json.dumps(json.loads(json.dumps(result), parse_constant=lambda _: None))
    write_output(f"{text}\n".encode(sys.stdout.encoding, "backslashreplace"))


def emit_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_output(as_csv(header, rows).encode())


def report_download(stage: str, share: float) -> None:
    """Show a model's download, which can take minutes, on a terminal."""
    progress.report(stage, share)
    if stage.startswith("Downloading") and sys.stderr.isatty():
        print(f"\r{stage}", end="\n" if share >= 1 else "", file=sys.stderr, flush=True)


def write_output(data: bytes) -> None:
    """Write all of the bytes to standard output, or fail. An unbuffered stream may take only some at a time."""
    remaining = memoryview(data)
    try:
        while remaining:
            written = sys.stdout.buffer.write(remaining)
            remaining = remaining[written:]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        discard_output()  # the reader, such as head, has had enough
    except OSError as error:
        discard_output()
        raise AnchorlensError(f"Could not write the whole result: {error.strerror}.") from error


def discard_output() -> None:
    """Python flushes standard output again as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
