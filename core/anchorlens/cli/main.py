"""The `anchorlens` command."""

import argparse
import shlex
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from anchorlens.cli import (
    anchors,
    app,
    bench,
    build,
    change,
    compare,
    data,
    doctor,
    embed,
    evaluate,
    export,
    fit,
    probe,
    score,
    senses,
    train_bilm,
)
from anchorlens.cli.output import note
from anchorlens.errors import AnchorlensError

# Each module has `add_arguments` and `run`, whose docstring is the command's help.
COMMANDS = {
    "app": app,
    "compare": compare,
    "score": score,
    "evaluate": evaluate,
    "senses": senses,
    "change": change,
    "build": build,
    "anchors": anchors,
    "embed": embed,
    "fit": fit,
    "export": export,
    "train-bilm": train_bilm,
    "probe": probe,
    "data": data,
    "bench": bench,
    "doctor": doctor,
}


class _Once(argparse.Action):
    """A flag that is given twice never loses its first value in silence: lists are joined, and others refused."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        if self.dest in args.given and self.nargs != "+":
            raise AnchorlensError(f"{flag} is given twice, and takes one value. Run the command once for each.")
        if self.dest in args.given:
            values = getattr(args, self.dest) + values
        args.given += (self.dest,)
        setattr(args, self.dest, values)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="anchorlens",
        description="See what a static-anchor transform does to contextual word vectors. "
        "With no command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"anchorlens {version('anchorlens')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.run.__doc__, description=module.run.__doc__, allow_abbrev=False)
        command.register("action", None, _Once)
        command.set_defaults(run=module.run, given=())
        module.add_arguments(command)
    return parser


def run_command(words: Sequence[str]) -> None:
    args = make_parser().parse_args(words)
    args.command_line = shlex.join(["anchorlens", *words])
    args.run(args)


def _show_warning(message: Warning | str, *details: object, **more: object) -> None:
    """As one plain line, without the file and the line of code."""
    note(str(message))


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "app")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            run_command(words)
    except AnchorlensError as error:
        note(f"anchorlens: {error}")
        return 1
    except KeyboardInterrupt:
        note("anchorlens: stopped.")
        return 130
    return 0
