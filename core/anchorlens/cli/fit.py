"""The `fit` command."""

import argparse
from pathlib import Path

from anchorlens.bundle.manifest import BundleManifest
from anchorlens.cli.options import add_hardware_options, add_json_option, parse_guides, parse_named, positive
from anchorlens.cli.output import emit, note
from anchorlens.errors import AnchorlensError
from anchorlens.recipes import RECIPES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("anchors", metavar="RUN", help="a finished anchor run, or a bundle whose kept anchors are used")
    parser.add_argument(
        "--guide",
        required=True,
        action="extend",
        nargs="+",
        metavar="NAME=SOURCE",
        help="a vector file, gensim-data name, spaCy pipeline, another anchor run, BUNDLE:GUIDE, model or corpus; "
        "or topics:GUIDE, to pull each usage towards the other words of its sentence",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="BUNDLE", help="the bundle's folder")
    parser.add_argument(
        "--terms", action="append", default=[], metavar="NAME=TEXT", help="a guide's credit and licence"
    )
    parser.add_argument(
        "--keep", type=positive, default=10_000, help="anchors kept for maps and neighbours (default: 10000)"
    )
    parser.add_argument("--no-maps", action="store_true", help="skip the UMAP maps, which take most of the time")
    parser.add_argument(
        "--recipe", choices=RECIPES, help="what it opens with (default: as the bundle that it replaces, or paper)"
    )
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Fit a run's anchors to guides, and write a bundle."""
    from anchorlens.building.fitting import anchors_to_fit, build_bundle

    sources = parse_guides(args.guide)
    terms = parse_named(args.terms, "--terms")
    if unknown := terms.keys() - sources.keys():
        raise AnchorlensError(f"--terms names {min(unknown)}, which is not one of the guides.")
    manifest = build_bundle(
        anchors_to_fit(args.anchors),
        sources,
        args.out,
        terms=terms,
        keep=args.keep,
        maps=not args.no_maps,
        device=args.device,
        dtype=args.dtype,
        command=args.command_line,
        tell=note,
        default_recipe=args.recipe,
    )
    report_bundle(args, manifest)


def report_bundle(args: argparse.Namespace, manifest: BundleManifest) -> None:
    result = {
        "bundle": str(args.out),
        "words": manifest.totals.words,
        "kept": manifest.kept,
        "shared": {name: info.shared for name, info in manifest.guides.items()},
    }
    emit(args, result, f"Wrote {args.out}. Open it with: anchorlens app --bundle {args.out}")
