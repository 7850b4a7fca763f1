"""The `train-bilm` command."""

import argparse
from pathlib import Path

import msgspec

from anchorlens.cli.options import add_corpus_options, add_hardware_options, add_json_option, positive, reading_of
from anchorlens.cli.output import emit
from anchorlens.encoders.language_model.settings import TrainingSettings
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import get_language

MIN_VOCABULARY = 4  # three markers and a word
SIZES = {
    "width": "numbers in each direction's state",
    "cells": "cells in each LSTM",
    "vocabulary": "commonest words that can be predicted",
    "epochs": "passes over the corpus",
    "batch_words": "words in each process's batch",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = TrainingSettings()
    parser.add_argument(
        "corpus", nargs="+", metavar="CORPUS", help="files, folders or globs; or wikipedia, or gensim-sample"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where the model is written")
    add_corpus_options(parser)
    parser.add_argument("--language", default="en", help="a code such as fr, for finding sentences (default: en)")
    for name, meaning in SIZES.items():
        flag = "--" + name.replace("_", "-")
        parser.add_argument(
            flag, type=positive, default=getattr(defaults, name), help=f"{meaning} (default: %(default)s)"
        )
    parser.add_argument("--max-tokens", type=positive, help="most words and punctuation marks to read (default: all)")
    parser.add_argument("--learning-rate", type=float, default=defaults.learning_rate, help="default: %(default)s")
    parser.add_argument("--half", action="store_true", help="store the weights in 16 bits, which halves the files")
    add_hardware_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Train an ELMo language model on a corpus. The same command resumes a stopped run."""
    settings = _settings(args)
    from anchorlens.anchors.distributed import join_process_group
    from anchorlens.datasets.corpora import corpus_sources
    from anchorlens.datasets.corpus import find_corpus
    from anchorlens.encoders.language_model.run import train_bilm

    sources = []
    for name in args.corpus:
        sources += corpus_sources(name)
    corpus = find_corpus(sources, args.out, reading_of(args), get_language(args.language))
    with join_process_group(args.device) as group:
        stored_dtype = "float16" if args.half else "float32"
        record = train_bilm(corpus, args.out, settings, group.device, stored_dtype, show_progress=True)
    if record is not None:
        text = (
            f"Trained on {record.words:,} words. Held-out perplexity: {record.forward:.1f} forward and "
            f"{record.backward:.1f} backward. Next: anchorlens build {args.out} --out BUNDLE"
        )
        emit(args, msgspec.to_builtins(record), text)


def _settings(args: argparse.Namespace) -> TrainingSettings:
    if args.vocabulary < MIN_VOCABULARY:
        raise AnchorlensError(f"--vocabulary must be {MIN_VOCABULARY} or more, since it includes three markers.")
    if not 0 < args.learning_rate <= 1:
        raise AnchorlensError(f"--learning-rate must be above 0 and at most 1; it was {args.learning_rate}.")
    if args.dtype == "float16":
        raise AnchorlensError("Training runs in float32 or bfloat16. To store the weights in 16 bits, give --half.")
    sizes = {name: getattr(args, name) for name in SIZES}
    return TrainingSettings(**sizes, max_tokens=args.max_tokens, learning_rate=args.learning_rate, dtype=args.dtype)
