"""The `data` command."""

import argparse

from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.cli.options import add_json_option
from anchorlens.cli.output import emit, note
from anchorlens.datasets.corpora import WIKIPEDIA
from anchorlens.datasets.probe_data import TREEBANK, WSD
from anchorlens.datasets.tasks import TASKS
from anchorlens.errors import AnchorlensError
from anchorlens.utils.paths import data_folder

DATASETS = PAIR_DATASETS | {dataset.name: dataset for dataset in (WSD, TREEBANK, WIKIPEDIA)} | TASKS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"{', '.join(DATASETS)}; or tasks, for the last six (default: the sets of pairs and the tasks)",
    )
    parser.add_argument("--list", action="store_true", help="say what is here, and fetch nothing")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Fetch and verify public datasets. ANCHORLENS_DATA overrides the folder."""
    default_names = DATASETS if args.list else PAIR_DATASETS | TASKS
    datasets = [DATASETS[name] for name in _dataset_names(args.names) or default_names]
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


def _dataset_names(typed: list[str]) -> list[str]:
    names: list[str] = []
    for name in typed:
        if name == "tasks":
            names += TASKS
        elif name in DATASETS:
            names.append(name)
        else:
            raise AnchorlensError(f"There is no dataset {name!r}. Choose from: {', '.join(DATASETS)}, tasks.")
    return names
