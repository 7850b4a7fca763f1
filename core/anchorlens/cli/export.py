"""The `export` command."""

import argparse
from pathlib import Path

from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.options import add_json_option, add_transform_options
from anchorlens.cli.output import emit
from anchorlens.errors import AnchorlensError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="RUN_OR_BUNDLE")
    written = parser.add_mutually_exclusive_group(required=True)
    written.add_argument(
        "--out", type=Path, metavar="FILE", help="the anchors, as word2vec text, or Projector TSV if it ends in .tsv"
    )
    written.add_argument("--transform", type=Path, metavar="FILE", help="the transform, for anchorlens.load_transform")
    parser.add_argument(
        "--space", choices=("raw", "before", "after"), help="default: after for a bundle, raw for a run"
    )
    add_transform_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Write anchors for gensim or the TensorBoard Projector, or a bundle's transform for your own code."""
    if args.transform:
        _export_transform(args)
    else:
        _export_anchors(args)


def _export_transform(args: argparse.Namespace) -> None:
    from anchorlens.analysis.system import System
    from anchorlens.anchors.run import is_run
    from anchorlens.lens import Lens

    if is_run(Path(args.source)):
        raise AnchorlensError(f"{args.source} is a run, which has no transform yet. Fit it, and export the bundle.")
    if args.space:
        raise AnchorlensError("--space is for anchors. A saved transform gives both before and after.")
    bundle = open_bundle(args.source)
    transform = Lens(System(bundle, args.guide, args.recipe, args.alpha)).transform
    transform.save(args.transform)
    result = {"files": [str(args.transform)], "alpha": transform.alpha, **transform.origin}
    encoder = bundle.encoder
    emit(args, result, f"Wrote {args.transform}. It takes vectors from {encoder.model}, {encoder.layer_names}.")


def _export_anchors(args: argparse.Namespace) -> None:
    from anchorlens.analysis.export import anchors_in, write_anchors

    anchors = anchors_in(args.source, args.space, args.guide, args.recipe, args.alpha)
    files = [str(path) for path in write_anchors(args.out, anchors)]
    words, width = anchors.vectors.shape
    result = {"files": files, "space": anchors.space, "words": words, "width": width}
    emit(args, result, f"Wrote {words:,} anchors ({anchors.space}) to {' and '.join(files)}.")
