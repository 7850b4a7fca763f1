"""The `data` command."""

import argparse

from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.cli.options import add_json_option
from anchorlens.cli.output import emit, note
from anchorlens.datasets.corpora import WIKIPEDIA
from anchorlens.datasets.probe_data import TREEBANK, WSD
from anchorlens.errors import AnchorlensError

BENCHMARK_DATA = tuple(PAIR_DATASETS)
DATASETS = PAIR_DATASETS | {d.name: d for d in (WSD, TREEBANK, WIKIPEDIA)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"{', '.join(BENCHMARK_DATA)} (the default is these), wsd, ud-ewt or wikipedia",
    )
    parser.add_argument("--list", action="store_true", help="say what is here, and fetch nothing")
    add_json_option(parser)


def run(args: argparse.Namespace) -> None:
    """Fetch and verify public datasets. ANCHORLENS_DATA overrides the folder."""
    from anchorlens.utils.paths import data_folder
    from anchorlens.utils.progress import progress_bar

    for name in set(args.names) - DATASETS.keys():
        raise AnchorlensError(f"There is no dataset {name!r}. Choose from: {', '.join(DATASETS)}.")
    chosen = {name: DATASETS[name] for name in args.names or (DATASETS if args.list else BENCHMARK_DATA)}
    states = {name: "present" if d.present else "absent" for name, d in chosen.items()}
    for name, dataset in chosen.items():
        note(f"{name}: {dataset.title}, a download of {dataset.download_bytes / 1e6:,.1f} MB ({dataset.credit}).")
    failures = []
    for name, dataset in () if args.list else chosen.items():
        try:
            with progress_bar(name, dataset.download_bytes, "B", show=states[name] == "absent") as bar:
                for file in dataset.files:
                    file.fetch(bar.update)
            states[name] = "verified"
        except AnchorlensError as error:
            states[name] = "failed"
            failures.append(str(error))
    lines = [f"{name}: {state}" for name, state in states.items()]
    emit(
        args,
        {"folder": str(data_folder()), "datasets": states},
        "\n".join([*lines, f"Folder: {data_folder()}"]),
    )
    if failures:
        raise AnchorlensError(" ".join(failures))
