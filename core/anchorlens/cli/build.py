"""The `build` command."""

import argparse
from pathlib import Path

from anchorlens.cli.fit import report_bundle
from anchorlens.cli.options import (
    add_corpus_options,
    add_hardware_options,
    add_json_option,
    add_layers_option,
    add_prompt_options,
    parse_guides,
    positive,
    reading_of,
)
from anchorlens.cli.output import note, report_download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a hub name or a folder")
    parser.add_argument("--out", required=True, type=Path, metavar="BUNDLE", help="the bundle's folder")
    parser.add_argument(
        "--corpus", action="extend", nargs="+", default=[], help="files, folders or globs (default: English Wikipedia)"
    )
    parser.add_argument(
        "--guide",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=SOURCE",
        help="as for fit (default: the shipped SGNS for English, and otherwise one that needs no file)",
    )
    parser.add_argument("--language", help="a code such as fr, or en,zh for a mixed corpus (default: guessed)")
    parser.add_argument("--size", choices=("quick", "full"), default="quick", help="minutes, or ten times that")
    parser.add_argument("--words", type=positive, help="most frequent words (default: by size)")
    parser.add_argument("--max-tokens", type=positive, help="most tokens that the model is given (default: by size)")
    parser.add_argument("--run", type=Path, dest="run_folder", help="where to keep the anchors (default: in the cache)")
    parser.add_argument("--no-maps", action="store_true", help="skip the UMAP maps")
    add_corpus_options(parser)
    add_layers_option(parser)
    add_prompt_options(parser)
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Build a bundle from a model's name. The same command resumes a stopped build."""
    from anchorlens.building.pipeline import BuildRequest, build_from_model

    request = BuildRequest(
        model=args.model,
        out=args.out,
        corpus=args.corpus,
        guides=parse_guides(args.guide),
        language=args.language,
        size=args.size,
        words=args.words,
        max_tokens=args.max_tokens,
        layers=args.layers,
        echo=args.echo,
        template=args.template,
        reading=reading_of(args),
        maps=not args.no_maps,
        run=args.run_folder,
        device=args.device,
        dtype=args.dtype,
        command=args.command_line,
    )
    report_bundle(args, build_from_model(request, note, report_download))
