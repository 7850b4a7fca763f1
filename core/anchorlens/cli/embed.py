"""The `embed` command."""

import argparse
from pathlib import Path

from anchorlens.bundle.reading import DEFAULT_BUNDLE
from anchorlens.cli.options import (
    add_encoding_option,
    add_hardware_options,
    add_json_option,
    add_layers_option,
    add_transform_options,
    system_settings,
)
from anchorlens.cli.output import emit, note, report_download
from anchorlens.errors import AnchorlensError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("usage", nargs="?", metavar="USAGE", help="a text with a word in brackets: 'a Broadway [play]'")
    given.add_argument("--usages", type=Path, metavar="FILE", help="a table with a text column, or one usage a line")

    parser.add_argument("--model", help="for one usage: a hub name or a folder")
    add_layers_option(parser)
    parser.add_argument("--pretokenized", action="store_true", help="treat the text as words split at white space")
    parser.add_argument("--echo", action="store_true", help="give the text twice, and take the word's second copy")
    parser.add_argument("--template", help="how to mark the word for the model, such as '<t> {word} </t>'")

    parser.add_argument("--bundle", help=f"for a file: a shipped name or a folder (default: {DEFAULT_BUNDLE})")
    parser.add_argument("--out", type=Path, metavar="FILE", help="for a file: the NumPy file to write")
    parser.add_argument("--space", choices=("raw", "before", "after"), help="for a file (default: after)")
    add_transform_options(parser)
    add_hardware_options(parser)
    add_encoding_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Print one usage's raw vector under a model, or write the vectors of a file of usages under a bundle."""
    if args.usages:
        _refuse(args, ("model", "layers", "pretokenized", "echo", "template"), "a file, whose bundle decides that")
        _embed_file(args)
    else:
        _refuse(args, ("bundle", "out", "space", "guide"), "one usage, whose raw vector is printed")
        _embed_one(args)


def _refuse(args: argparse.Namespace, flags: tuple[str, ...], case: str) -> None:
    for flag in flags:
        if getattr(args, flag):
            raise AnchorlensError(f"--{flag} is not for {case}.")


def _embed_file(args: argparse.Namespace) -> None:
    import numpy as np

    from anchorlens.analysis.embedding import embed_usages, read_usages
    from anchorlens.analysis.system import System
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.utils.files import atomic_file
    from anchorlens.utils.outputs import check_output_file

    if args.out is None:
        raise AnchorlensError("Name the file to write, as in --out vectors.npy.")
    if args.dtype not in ("auto", "float32"):
        raise AnchorlensError("--dtype is not for a file, which is always embedded in float32.")
    check_output_file(args.out, [args.usages])
    system = System(open_bundle(args.bundle or DEFAULT_BUNDLE), args.guide, args.recipe, args.alpha).on(args.device)
    space = args.space or "after"
    vectors = embed_usages(system, read_usages(args.usages, system.language, encoding=args.encoding), space)
    with atomic_file(args.out) as scratch, scratch.open("wb") as file:
        np.save(file, vectors)
    count, width = vectors.shape
    result = {"file": str(args.out), "usages": count, "width": width, "space": space, **system_settings(system)}
    emit(args, result, f"Wrote {count:,} vectors ({space}) of width {width:,} to {args.out}.")


def _embed_one(args: argparse.Namespace) -> None:
    from anchorlens.analysis.wording import CUT_NOTICE
    from anchorlens.text.usage import as_usage, pretokenized

    if args.model is None:
        raise AnchorlensError("Name the model, as in --model FacebookAI/roberta-base.")
    usage = as_usage(args.usage)
    if args.pretokenized:
        usage = pretokenized(usage)
    from anchorlens.encoders.encoder import Encoder

    encoder = Encoder(
        args.model,
        args.layers,
        device=args.device,
        dtype=args.dtype,
        echo=args.echo,
        template=args.template,
        pretokenized=args.pretokenized,
        report=report_download,
    )
    (embedding,) = encoder.encode([usage])
    if embedding.truncated:
        note(CUT_NOTICE)
    vector = embedding.vector.tolist()
    result = {"word": usage.word, "subwords": embedding.subwords, "cut": embedding.truncated, **encoder.spec.to_json()}
    emit(args, result | {"vector": vector}, " ".join(f"{value:.7g}" for value in vector))
