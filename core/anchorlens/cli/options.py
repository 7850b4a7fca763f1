"""Options that commands share."""

import argparse
from typing import TYPE_CHECKING

from anchorlens.bundle.reading import DEFAULT_BUNDLE, open_bundle
from anchorlens.cli.output import note
from anchorlens.encoders.spec import DTYPES, parse_layers
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import RECIPES

if TYPE_CHECKING:
    from anchorlens.analysis.system import System
    from anchorlens.datasets.corpus import Reading


DTYPE_SHORT_NAMES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


def positive(typed: str) -> int:
    digits = typed.replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number of 1 or more")
    return int(digits)


def _layers(typed: str) -> tuple[int, ...]:
    try:
        return parse_layers(typed)
    except AnchorlensError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _dtype(typed: str) -> str:
    if typed == "int16":
        note("The number type int16 is no longer offered, so float32 is used.")
    return DTYPE_SHORT_NAMES.get(typed, typed)


def add_model_options(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument("--model", required=default is None, default=default, help="a hub name or a folder")
    add_layers_option(parser)
    add_hardware_options(parser)


def add_layers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--layers", type=_layers, help="such as 7-12; 0 is the input layer (default: the upper half)")


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", help="such as text, csv, tsv, jsonl or conllu (default: told from the content)")
    parser.add_argument("--text-column", metavar="COLUMN", help="the name or number of the column that holds the text")
    add_encoding_option(parser)


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="such as utf-8 or cp1250 (default: told from the content)")


def reading_of(args: argparse.Namespace) -> "Reading":
    from anchorlens.datasets.corpus import Reading

    return Reading(args.format, args.text_column, args.encoding)


def add_prompt_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--echo",
        action=argparse.BooleanOptionalAction,
        help="give each text twice, and take the word from the second copy (default: for causal models)",
    )
    parser.add_argument("--template", help="how to mark the word for the model, such as '<t> {word} </t>'")


def add_hardware_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", default="auto", help="auto, cpu, cuda, cuda:N or mps (default: ANCHORLENS_DEVICE, or auto)"
    )
    parser.add_argument(
        "--dtype",
        default="auto",
        choices=DTYPES,
        type=_dtype,
        help="the model's number type (default: bfloat16 where the hardware has it)",
    )


def add_transform_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--guide", type=str.lower, help="default: sgns, or else the bundle's first guide")
    parser.add_argument("--recipe", help=f"one of: {', '.join(RECIPES)} (default: the bundle's)")
    parser.add_argument(
        "--alpha", type=float, default=0.5, help="how far to move towards the guide, 0 to 1 (default: 0.5)"
    )


def add_bundle_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bundle", default=DEFAULT_BUNDLE, help="a shipped name or a folder (default: %(default)s)")
    add_transform_options(parser)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def open_system(args: argparse.Namespace) -> "System":
    """The system that the bundle options name."""
    from anchorlens.analysis.system import System

    return System(open_bundle(args.bundle), args.guide, args.recipe, args.alpha)


def system_settings(system: "System") -> dict[str, object]:
    """The bundle options as they were understood, for a JSON result."""
    return {"bundle": system.bundle.name, "guide": system.guide, "recipe": system.recipe, "alpha": system.alpha}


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
