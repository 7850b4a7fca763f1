"""The `anchors` command."""

import argparse
import os
import time
from pathlib import Path

from anchorlens.anchors.run import RunSettings, is_run
from anchorlens.cli.options import (
    add_corpus_options,
    add_json_option,
    add_model_options,
    add_prompt_options,
    positive,
    reading_of,
)
from anchorlens.cli.output import emit, note, report_download
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import get_language


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="+", metavar="CORPUS", help="files, folders or globs; or wikipedia, or gensim-sample"
    )
    add_corpus_options(parser)
    parser.add_argument(
        "--preview", action="store_true", help="show how the corpus is read, and stop; needs no --model or --out"
    )
    parser.add_argument("--language", default="en", help="a code such as fr, or en,zh for a mixed corpus (default: en)")
    add_model_options(parser, default="")
    add_prompt_options(parser)
    parser.add_argument("--out", type=Path, metavar="RUN", help="the run's folder")
    parser.add_argument(
        "--words", type=positive, default=RunSettings.words, help="most frequent words (default: %(default)s)"
    )
    parser.add_argument(
        "--contexts",
        type=positive,
        default=RunSettings.contexts,
        help="most usages of a word (default: %(default)s)",
    )
    parser.add_argument("--max-tokens", type=positive, help="most tokens that the model is given (default: no limit)")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Average each word's vectors over a corpus. The same command resumes a stopped run."""
    began = time.monotonic()
    from anchorlens.datasets.corpora import corpus_sources
    from anchorlens.datasets.corpus import find_corpus

    if not args.preview and not (args.model and args.out):
        raise AnchorlensError("Give both --model and --out, or --preview to see how the corpus is read.")
    sources = []
    for name in args.corpus:
        sources += corpus_sources(name)
    skip = args.out if args.out and is_run(args.out) else None
    corpus = find_corpus(sources, skip, reading_of(args), get_language(args.language))
    if os.environ.get("RANK", "0") == "0":  # under torchrun, one process speaks for all
        _describe(args, corpus.describe())
    if args.preview:
        return
    from anchorlens.anchors.extract import extract

    totals = extract(
        corpus,
        args.model,
        args.out,
        RunSettings(args.words, args.contexts, args.max_tokens, args.dtype),
        layers=args.layers,
        echo=args.echo,
        template=args.template,
        device=args.device,
        command=args.command_line,
        show_progress=True,
        report=report_download,
    )
    if totals is not None:
        _report(args, totals, time.monotonic() - began)


def _describe(args: argparse.Namespace, lines: list[str]) -> None:
    note("\n".join(lines))
    note("If that is wrong, give --format, --text-column or --encoding.")
    if args.preview and args.json:
        emit(args, {"description": lines}, "")


def _report(args: argparse.Namespace, totals: dict[str, int], seconds: float) -> None:
    text = (
        f"{totals['words']:,} anchors from {totals['contexts']:,} contexts "
        f"and {totals['tokens']:,} tokens in {seconds:,.0f} s"
    )
    if totals["tokens_resumed"]:
        text += f" ({totals['tokens_resumed']:,} tokens were done already)"
    emit(args, {**totals, "seconds": round(seconds, 2)}, f"{text}. Next: anchorlens fit {args.out} ...")
