"""The `data` command."""

import argparse

from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.cli.options import add_json_option
from anchorlens.cli.output import emit, note
from anchorlens.datasets.corpora import WIKIPEDIA
from anchorlens.datasets.probe_data import TREEBANK, WSD
from anchorlens.errors import AnchorlensError
from anchorlens.utils.paths import data_folder

DATASETS = PAIR_DATASETS | {dataset.name: dataset for dataset in (WSD, TREEBANK, WIKIPEDIA)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"{', '.join(PAIR_DATASETS)} (the default is these), wsd, ud-ewt or wikipedia",
    )
    parser.add_argument("--list", action="store_true", help="say what is here, and fetch nothing")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Fetch and verify public datasets. ANCHORLENS_DATA overrides the folder."""
    if unknown := [name for name in args.names if name not in DATASETS]:
        raise AnchorlensError(f"There is no dataset {unknown[0]!r}. Choose from: {', '.join(DATASETS)}.")
    default_names = DATASETS if args.list else PAIR_DATASETS
    datasets = [DATASETS[name] for name in args.names or default_names]
    for dataset in datasets:
        size = f"{dataset.download_bytes / 1e6:,.1f} MB"
        note(f"{dataset.name}: {dataset.title}, a download of {size} ({dataset.credit}).")

    states = {}
    failures = []
    for dataset in datasets:
        if args.list:
            states[dataset.name] = "present" if dataset.present else "absent"
            continue
        try:
            dataset.fetch()
            states[dataset.name] = "verified"
        except AnchorlensError as error:
            states[dataset.name] = "failed"
            failures.append(str(error))

    lines = [f"{name}: {state}" for name, state in states.items()]
    lines.append(f"Folder: {data_folder()}")
    emit(args, {"folder": str(data_folder()), "datasets": states}, "\n".join(lines))
    if failures:
        raise AnchorlensError(" ".join(failures))
