"""The `anchors` command."""

import argparse
import time
from pathlib import Path

from anchorlens.anchors.run import RunSettings, is_run
from anchorlens.cli.options import add_json_option, add_model_options, positive
from anchorlens.cli.output import emit, report_download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="+", metavar="CORPUS", help="files, folders or globs; or wikipedia, or gensim-sample"
    )
    add_model_options(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="RUN", help="the run's folder")
    parser.add_argument(
        "--words", type=positive, default=RunSettings.words, help="most frequent words (default: %(default)s)"
    )
    parser.add_argument(
        "--contexts",
        type=positive,
        default=RunSettings.contexts,
        help="most usages of a word (default: %(default)s)",
    )
    parser.add_argument("--max-tokens", type=positive, help="most tokens that the model reads (default: no limit)")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Average each word's vectors over a corpus. The same command resumes a stopped run."""
    began = time.monotonic()
    from anchorlens.datasets.corpora import corpus_sources
    from anchorlens.text.corpus import find_corpus

    sources = [path for name in args.corpus for path in corpus_sources(name)]
    corpus = find_corpus(sources, skip=args.out if is_run(args.out) else None)
    from anchorlens.anchors.extract import extract

    totals = extract(
        corpus,
        args.model,
        args.out,
        RunSettings(args.words, args.contexts, args.max_tokens, args.dtype),
        layers=args.layers,
        device=args.device,
        command=args.command_line,
        show_progress=True,
        report=report_download,
    )
    if totals is not None:
        result = {**totals, "seconds": round(time.monotonic() - began, 2)}
        text = "{words:,} anchors from {contexts:,} contexts and {tokens:,} tokens in {seconds:,.0f} s"
        resumed = " ({tokens_resumed:,} tokens were done already)" if totals["tokens_resumed"] else ""
        emit(args, result, (text + resumed).format(**result) + f". Next: anchorlens fit {args.out} ...")
