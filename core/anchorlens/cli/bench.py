"""The `bench` command."""

import argparse
from dataclasses import asdict
from itertools import islice

from anchorlens.cli.options import add_json_option, add_model_options, positive
from anchorlens.cli.output import emit, note
from anchorlens.errors import AnchorlensError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="*",
        metavar="CORPUS",
        help="default: wikipedia if it is fetched, or else gensim-sample",
    )
    add_model_options(parser, default="roberta-base")
    parser.add_argument("--sentences", type=positive, default=2500, help="the corpus's first so many (default: 2500)")
    parser.add_argument(
        "--seconds", type=positive, default=20, help="time given to each per-context method (default: 20)"
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Time extraction beside the paper's recipe, minicons and a plain loop, on the same text."""
    from anchorlens.cli.speed.report import as_table, run_bench
    from anchorlens.cli.speed.workload import Workload
    from anchorlens.datasets.corpora import WIKIPEDIA, corpus_sources
    from anchorlens.datasets.corpus import find_corpus

    names = args.corpus or [WIKIPEDIA.name if WIKIPEDIA.present else "gensim-sample"]
    sources = []
    for name in names:
        sources += corpus_sources(name)
    sentences = list(islice(find_corpus(sources).sentences(), args.sentences))
    if not sentences:
        raise AnchorlensError("The corpus holds no sentences.")
    report = run_bench(Workload(sentences, args.model, args.layers, args.device, args.dtype, args.seconds), note)
    emit(args, {"corpus": names, **asdict(report)}, f"{', '.join(names)}: {as_table(report)}")
