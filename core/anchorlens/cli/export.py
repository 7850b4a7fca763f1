"""The `export` command."""

import argparse
from pathlib import Path

from anchorlens.cli.options import add_json_option, add_transform_options
from anchorlens.cli.output import emit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="RUN_OR_BUNDLE")
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="FILE",
        help="word2vec text, or Projector TSV if it ends in .tsv",
    )
    parser.add_argument(
        "--space", choices=("raw", "before", "after"), help="default: after for a bundle, raw for a run"
    )
    add_transform_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Write anchors for gensim or the TensorBoard Projector."""
    from anchorlens.analysis.export import anchors_in, write_anchors

    anchors = anchors_in(args.source, args.space, args.guide, args.recipe, args.alpha)
    files = [str(path) for path in write_anchors(args.out, anchors)]
    words, width = anchors.vectors.shape
    result = {"files": files, "space": anchors.space, "words": words, "width": width}
    emit(args, result, f"Wrote {words:,} anchors ({anchors.space}) to {' and '.join(files)}.")
