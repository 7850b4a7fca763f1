"""The `anchorlens` command."""

import shlex
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import typer

from anchorlens.cli import building, machine, pairs, words
from anchorlens.errors import AnchorlensError
from anchorlens.io.progress import note

ABOUT = "See what a static-anchor transform does to contextual word vectors. With no command, opens the app."
COMMANDS: list[Any] = [
    *(machine.app, pairs.compare, pairs.score, pairs.evaluate, pairs.sweep, pairs.report),
    *(words.senses, words.tag, words.change, words.embed),
    *(building.build, building.anchors, building.fit, building.export, building.train_bilm, building.probe),
    *(machine.data, machine.bench, machine.doctor),
]
# After one of these flags, every word up to the next flag is a value.
TAKE_SEVERAL = ("--only", "--first", "--second", "--corpus", "--guide", "--model", "--layers", "--method", "--sentence")


def make_command() -> Any:
    settings = {"help_option_names": ["-h", "--help"]}
    program = typer.Typer(help=ABOUT, add_completion=False, rich_markup_mode=None, context_settings=settings)
    for command in COMMANDS:
        program.command()(command)
    return typer.main.get_command(program)


def _one_value_a_flag(command: Any, words: Sequence[str]) -> list[str]:
    """Spell `--only wic usim` as typer needs it. A flag that takes one value must not lose it to a second."""
    options = {flag: option for option in command.params for flag in option.opts if flag.startswith("--")}
    spelt: list[str] = []
    several = None
    for place, word in enumerate(words):
        flag = word.partition("=")[0]
        if word == "--":
            return [*spelt, *words[place:]]
        if flag in options and not options[flag].multiple and flag in [seen.partition("=")[0] for seen in spelt]:
            raise AnchorlensError(f"{flag} is given twice, and takes one value. Run the command once for each.")
        if word.startswith("-"):
            several = word if word in TAKE_SEVERAL and word in options and options[word].multiple else None
        elif several and spelt[-1] != several:
            spelt.append(several)
        spelt.append(word)
    return spelt


def _show_warning(message: Warning | str, *details: object, **more: object) -> None:
    """As one plain line, without the file and the line of code."""
    note(str(message))


def main(argv: Sequence[str] | None = None) -> int:
    typed = list(sys.argv[1:] if argv is None else argv)
    if typed == ["--version"]:
        print(f"anchorlens {version('anchorlens')}")
        return 0
    if not typed or (typed[0].startswith("-") and typed[0] not in ("-h", "--help")):
        typed.insert(0, "app")
    program = make_command()
    try:
        spelt = _one_value_a_flag(program.commands[typed[0]], typed) if typed[0] in program.commands else typed
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            program.main(spelt, "anchorlens", obj=shlex.join(["anchorlens", *typed]))
    except AnchorlensError as error:
        note(f"anchorlens: {error}")
        return 1
    except SystemExit as ended:  # as typer always does
        return int(ended.code or 0)
    return 0
