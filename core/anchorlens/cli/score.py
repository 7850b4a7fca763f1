"""The `score` command."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlens.bundle.reading import open_bundle
from anchorlens.cli.options import (
    add_bundle_options,
    add_encoding_option,
    add_json_option,
    open_system,
    system_settings,
)
from anchorlens.cli.output import note, write_output
from anchorlens.errors import AnchorlensError
from anchorlens.text.languages import ENGLISH, Language

if TYPE_CHECKING:
    import pandas as pd

    from anchorlens.analysis.thresholds import Validated
    from anchorlens.datasets.pair_files import PairFile
    from anchorlens.io.source import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs", type=Path, metavar="PAIRS", help="CSV, TSV, xlsx, Parquet, JSON Lines, or a published dataset's file"
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_correction,
        metavar="ROLE=NAME",
        help="give a role, such as sentence1, word, start1 or label, a column by its name or its number from 1; "
        "ROLE= says that it has none; may be repeated",
    )
    parser.add_argument("--preview", action="store_true", help="show how the file is understood, and score nothing")
    add_bundle_options(parser)
    add_encoding_option(parser)
    add_json_option(parser)


def _correction(typed: str) -> tuple[str, str]:
    role, equals, name = typed.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{typed!r} is not ROLE=NAME, such as sentence1=premise")
    return role.strip().lower(), name


def run(args: argparse.Namespace) -> None:
    """Score a file of pairs, and print it as CSV with the columns raw, before and after added."""
    file = _read(args)
    if args.preview:
        _preview(file, args.json)
    else:
        _score(file, args)


def _read(args: argparse.Namespace) -> "PairFile":
    from anchorlens.datasets.pair_files import ColumnsError, files_at, read_files

    language = _language(args)
    try:
        return read_files(files_at(args.pairs), columns=dict(args.column), language=language, encoding=args.encoding)
    except ColumnsError as error:
        raise AnchorlensError(f"{error} Columns are given as in --column sentence1=NAME.") from None


def _language(args: argparse.Namespace) -> Language:
    """The bundle's. A preview works without a bundle."""
    try:
        return open_bundle(args.bundle).language
    except AnchorlensError:
        if args.preview:
            return ENGLISH
        raise


def _preview(file: "PairFile", as_json: bool) -> None:
    from anchorlens.analysis.pair_preview import PREVIEWED, preview_text, unused_names

    if not as_json:
        lines = [preview_text(file), *_problem_lines(file.problems), *_doubt_lines(file.doubts)]
        _write_line("\n".join(lines))
        return
    first_pairs = [
        {"line": pair.line, "sentence1": pair.first.marked, "sentence2": pair.second.marked, "label": pair.label}
        for pair in file.pairs.pairs[:PREVIEWED]
    ]
    result = {
        "format": file.table.how,
        "columns": {role: file.table.header[column] for role, column in file.roles.items()},
        "unused": unused_names(file),
        "targets": file.found_by,
        "notes": file.notes,
        "pairs": len(file.places),
        "first_pairs": first_pairs,
        "problems": _as_objects(file.problems),
        "doubts": _as_objects(file.doubts),
    }
    _write_line(json.dumps(result))


def _score(file: "PairFile", args: argparse.Namespace) -> None:
    from anchorlens.analysis.own_pairs import score_table
    from anchorlens.analysis.pair_preview import preview_text
    from anchorlens.utils.progress import progress_bar
    from anchorlens.utils.spreadsheet import as_csv

    system = open_system(args)
    early_doubts = file.doubts
    for line in [preview_text(file), *_problem_lines(file.problems), *_doubt_lines(early_doubts)]:
        note(line)
    with progress_bar("Scoring", len(file.places), " pairs", show=len(file.places) > 100) as bar:
        table = score_table(system, file, advance=bar.update)
    for line in _doubt_lines(sorted(set(table.attrs["doubts"]) - set(early_doubts))):
        note(line)
    validated = _validate(file, table)
    if not args.json:
        write_output(as_csv(list(table.columns), table.itertuples(index=False, name=None)).encode())
        return
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    result = {
        "problems": _as_objects(table.attrs["problems"]),
        "doubts": _as_objects(table.attrs["doubts"]),
        "rows": [dict(zip(table.columns, row, strict=True)) for row in rows],
        "validated": {space: found._asdict() for space, found in validated.items()},
        **system_settings(system),
    }
    _write_line(json.dumps(result))


def _validate(file: "PairFile", table: "pd.DataFrame") -> dict[str, "Validated"]:
    from anchorlens.analysis.thresholds import can_validate, cross_validated
    from anchorlens.bundle.scores import SPACES

    if not can_validate(file.pairs):
        return {}
    validated = {}
    for space in SPACES:
        found = cross_validated(file.pairs, table[space].to_numpy()[file.places])
        note(f"Cross-validated, {space}: threshold {found.threshold:.2f}, held-out accuracy {found.accuracy:.1%}.")
        validated[space] = found
    return validated


def _problem_lines(problems: list["Problem"]) -> list[str]:
    return [f"Line {line} is not scored. {cause}" for line, cause in problems]


def _doubt_lines(doubts: list["Problem"]) -> list[str]:
    return [f"Line {line}: {cause}" for line, cause in doubts]


def _as_objects(problems: list["Problem"]) -> list[dict[str, object]]:
    return [problem._asdict() for problem in problems]


def _write_line(text: str) -> None:
    write_output(f"{text}\n".encode("utf-8", "replace"))
