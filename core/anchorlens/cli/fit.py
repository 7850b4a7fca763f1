"""The `fit` command."""

import argparse
from pathlib import Path

from anchorlens.cli.options import add_hardware_options, add_json_option, positive
from anchorlens.cli.output import emit, note
from anchorlens.errors import AnchorlensError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="RUN", help="a finished anchor run")
    parser.add_argument(
        "--guide",
        required=True,
        action="extend",
        nargs="+",
        metavar="NAME=SOURCE",
        help="a vector file, gensim-data name, spaCy pipeline, another anchor run, or BUNDLE:GUIDE",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="BUNDLE", help="the bundle's folder")
    parser.add_argument(
        "--terms", action="append", default=[], metavar="NAME=TEXT", help="a guide's credit and licence"
    )
    parser.add_argument(
        "--keep", type=positive, default=10_000, help="anchors kept for maps and neighbours (default: 10000)"
    )
    parser.add_argument("--no-maps", action="store_true", help="skip the UMAP maps, which take most of the time")
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Fit a run's anchors to guides, and write a bundle."""
    from anchorlens.anchors.run import read_run
    from anchorlens.building.fitting import build_bundle

    sources, terms = _named(args.guide, "--guide"), _named(args.terms, "--terms")
    for name in terms.keys() - sources.keys():
        raise AnchorlensError(f"--terms names {name}, which is not one of the guides.")
    manifest = build_bundle(
        read_run(args.folder),
        sources,
        args.out,
        terms=terms,
        keep=args.keep,
        maps=not args.no_maps,
        device=args.device,
        dtype=args.dtype,
        command=args.command_line,
        tell=note,
    )
    result = {
        "bundle": str(args.out),
        "words": manifest.totals.words,
        "kept": manifest.kept,
        "shared": {name: about.shared for name, about in manifest.guides.items()},
    }
    emit(args, result, f"Wrote {args.out}. Open it with: anchorlens app --bundle {args.out}")


def _named(entries: list[str], flag: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for entry in entries:
        name, _, value = entry.partition("=")
        if not name or not value:
            raise AnchorlensError(f"{flag} takes NAME=..., as in {flag} glove=...; it was given {entry!r}.")
        if name.lower() in named:
            raise AnchorlensError(f"{flag} names {name} twice.")
        named[name.lower()] = value
    return named
