"""The `senses` command."""

import argparse

from anchorlens.cli.options import add_bundle_options, add_corpus_options, add_hardware_options, open_system, positive
from anchorlens.cli.output import note, write_output

DEFAULT_USAGES = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="every form of it is found; '\"word\"' finds that form alone")
    parser.add_argument("corpus", nargs="+", metavar="CORPUS", help="files, folders or globs of text, or tables")
    parser.add_argument(
        "--usages", type=positive, default=DEFAULT_USAGES, metavar="N", help="the most to sample (default: %(default)s)"
    )
    parser.add_argument("--count", type=positive, metavar="N", help="the number of senses (default: chosen for you)")
    parser.add_argument("--space", choices=("raw", "before", "after"), default="after", help="default: after")
    add_corpus_options(parser)
    add_bundle_options(parser)
    add_hardware_options(parser)


def run(args: argparse.Namespace) -> None:
    """Find a word's senses in a corpus, and print its usages with their senses as CSV."""
    from anchorlens.analysis.senses import check_found, senses_table
    from anchorlens.cli.searching import raw_vectors, search
    from anchorlens.datasets.collection import FILE
    from anchorlens.encoders.cache import CachedEncoder
    from anchorlens.utils.spreadsheet import as_csv

    system = open_system(args)
    (concordance,) = search(args, args.corpus, [args.word], system.language).values()
    check_found(concordance)
    note(f"“{args.word}” occurs {concordance.forms.total():,} times, and {len(concordance.hits):,} are used.")

    encoder = CachedEncoder(system.bundle.encoder, args.device, args.dtype)
    raw = raw_vectors(encoder, concordance.usages, args.word)
    table = senses_table(system, concordance.usages, raw, args.count, args.space).round(4)
    table[FILE] = concordance.column(FILE)
    for (sense, name), size in table.groupby(["sense", "name"]).size().items():
        note(f"Sense {sense}, {size:,} usages: {name}")
    write_output(as_csv(list(table.columns), table.itertuples(index=False)).encode())
