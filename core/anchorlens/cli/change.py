"""The `change` command."""

import argparse
from pathlib import Path

from anchorlens.cli.options import add_bundle_options, add_corpus_options, add_hardware_options, open_system, positive
from anchorlens.cli.output import note, write_output
from anchorlens.errors import AnchorlensError

DEFAULT_USAGES = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first", nargs="+", required=True, metavar="CORPUS", help="files, folders or globs")
    parser.add_argument("--second", nargs="+", required=True, metavar="CORPUS", help="the corpus to compare it with")
    parser.add_argument("--words", type=Path, required=True, metavar="FILE", help="a text file with one word a line")
    parser.add_argument(
        "--usages",
        type=positive,
        default=DEFAULT_USAGES,
        metavar="N",
        help="the most to sample of each word from each corpus (default: %(default)s)",
    )
    parser.add_argument("--space", choices=("raw", "before", "after"), default="after", help="default: after")
    parser.add_argument(
        "--independent",
        action="store_true",
        help="each line of a file is a document of its own, as in a file of tweets",
    )
    add_corpus_options(parser)
    add_bundle_options(parser)
    add_hardware_options(parser)


def run(args: argparse.Namespace) -> None:
    """Rank words by how much their use differs between two corpora, and print the ranking as CSV."""
    from anchorlens.analysis.change import RANKING_COLUMNS, Group, rank_words, ranking_rows, unmeasured_notice
    from anchorlens.cli.searching import raw_vectors, search
    from anchorlens.datasets.word_lists import read_word_list
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.io.source import Source
    from anchorlens.utils.spreadsheet import as_csv

    words = read_word_list(Source.at(args.words.expanduser(), args.encoding))
    system = open_system(args)
    first = search(args, args.first, words, system.language, args.independent)
    second = search(args, args.second, words, system.language, args.independent)
    groups = {word: (Group.found(first[word]), Group.found(second[word])) for word in words}

    encoder = CachedEncoder(system.bundle.encoder, args.device, args.dtype)
    ranking = rank_words(groups, lambda usages: system.into(args.space, raw_vectors(encoder, usages, usages[0].word)))
    notice = unmeasured_notice(ranking)
    if ranking[0].change is None:
        raise AnchorlensError(notice)
    if notice:
        note(notice)
    write_output(as_csv(RANKING_COLUMNS, ranking_rows(ranking)).encode())
