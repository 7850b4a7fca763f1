"""The `evaluate` command."""

import argparse

from anchorlens.benchmarks.table import BENCHMARKS
from anchorlens.cli.options import add_bundle_options, add_hardware_options, add_json_option, open_system
from anchorlens.cli.output import emit, note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_bundle_options(parser)
    parser.add_argument("--only", nargs="+", metavar="NAME", help=f"some of: {' '.join(BENCHMARKS)}")
    parser.add_argument("--live", action="store_true", help="run the model, ignoring stored cosines and the cache")
    parser.add_argument("--save", action="store_true", help="store the cosines and thresholds in the bundle")
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Score a bundle on Usim, WiC, CoSimLex and SCWS: raw, before and after the transform."""
    from anchorlens.analysis import evaluation
    from anchorlens.encoders.cache import CachedEncoder

    system = open_system(args)
    encoder = CachedEncoder(system.bundle.encoder, args.device, args.dtype, refresh=args.live)
    names = args.only or list(BENCHMARKS)
    results = evaluation.evaluate(system, names, encoder, use_stored=not args.live, save=args.save, tell=note)
    emit(args, results, evaluation.as_table(results))
