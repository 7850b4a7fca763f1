"""The `embed` command."""

import argparse

from anchorlens.cli.options import add_json_option, add_model_options
from anchorlens.cli.output import emit, note, report_download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("usage", metavar="USAGE", help="a text with one word in brackets: 'a Broadway [play]'")
    add_model_options(parser)
    parser.add_argument("--pretokenized", action="store_true", help="treat the text as words split at white space")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Print one usage's raw vector."""
    from anchorlens.text.usage import as_usage, pretokenized

    usage = as_usage(args.usage)
    if args.pretokenized:
        usage = pretokenized(usage)
    from anchorlens.encoders.encoder import Encoder

    encoder = Encoder(
        args.model,
        args.layers,
        device=args.device,
        dtype=args.dtype,
        pretokenized=args.pretokenized,
        report=report_download,
    )
    (embedding,) = encoder.encode([usage])
    if embedding.truncated:
        note("The text is longer than the model's window, so it was cut around the word.")
    vector = embedding.vector.tolist()
    result = {"word": usage.word, "subwords": embedding.subwords, "cut": embedding.truncated, **encoder.spec.to_json()}
    emit(args, result | {"vector": vector}, " ".join(f"{value:.7g}" for value in vector))
