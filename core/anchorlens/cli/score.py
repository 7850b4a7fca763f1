"""The `score` command."""

import argparse
import json
import sys
from pathlib import Path

from anchorlens.cli.options import add_bundle_options, add_json_option, open_system, system_settings
from anchorlens.cli.output import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", type=Path, metavar="PAIRS", help="CSV, TSV, xlsx, JSON Lines, WiC or MCL-WiC")
    add_bundle_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Score a file of pairs, and print it as CSV with the columns raw, before and after added."""
    from anchorlens.analysis import own_pairs
    from anchorlens.analysis.pair_preview import how_it_was_read
    from anchorlens.bundle.scores import SPACES
    from anchorlens.datasets.pairfiles.reading import files_at, read_files
    from anchorlens.utils.progress import progress_bar
    from anchorlens.utils.spreadsheet import as_csv

    system, file = open_system(args), read_files(files_at(args.pairs))
    note(" ".join(how_it_was_read(file)))
    for line, cause in file.problems:
        note(f"Line {line} is not scored. {cause}")
    with progress_bar("Scoring", len(file.places), " pairs", show=len(file.places) > 100) as bar:
        table = own_pairs.score_table(system, file, advance=bar.update)
    for line, cause in table.attrs["doubts"]:
        note(f"Line {line}: {cause}")
    validated = {}
    for space in SPACES if own_pairs.can_validate(file.pairs) else ():
        validated[space] = found = own_pairs.cross_validated(file.pairs, table[space].to_numpy()[file.places])
        note(f"Cross-validated, {space}: threshold {found.threshold:.2f}, held-out accuracy {found.accuracy:.1%}.")
    if args.json:
        rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        result = {name: [entry._asdict() for entry in listed] for name, listed in table.attrs.items()}
        result["rows"] = [dict(zip(table.columns, row, strict=True)) for row in rows]
        print(
            json.dumps(
                result | {"validated": {s: v._asdict() for s, v in validated.items()}, **system_settings(system)}
            )
        )
    else:
        sys.stdout.buffer.write(as_csv(list(table.columns), table.itertuples(index=False, name=None)).encode())
