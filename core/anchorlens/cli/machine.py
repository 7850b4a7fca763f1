"""The commands about this machine: opening the app, fetching data, timing and diagnosis."""

import os
import sys
from dataclasses import asdict
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from anchorlens.cli import options as o
from anchorlens.errors import AnchorlensError
from anchorlens.io.paths import app_folder, data_folder
from anchorlens.io.progress import note


def app(
    bundle: Annotated[list[str], Option(help="A bundle to offer first. It may be repeated.")] = [],
    shared: Annotated[bool, Option("--shared", help="Treat every visitor as a guest.")] = False,
    host: Annotated[str | None, Option(help="0.0.0.0 serves the network, and implies --shared.")] = None,
    typing: Annotated[list[str], Option(help="A bundle whose model guests may use, in place of the first.")] = [],
    port: Annotated[int | None, o.count("The default is 8501, or the next that is free.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the app: on this machine only, unless --host says otherwise."""
    from anchorlens.bundle.reading import open_bundle
    from anchorlens.workspace import hosting

    for variable, names in ((hosting.BUNDLES_VARIABLE, bundle), (hosting.TYPING_VARIABLE, typing)):
        if folders := [str(open_bundle(name).folder.resolve()) for name in names]:
            os.environ[variable] = os.pathsep.join([*folders, os.environ.get(variable, "")])
    settings = {"server.port": port, "server.headless": no_browser and "true", "server.address": host}
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    if shared or hosting.is_shared(host or "127.0.0.1"):
        os.environ[hosting.SHARED_VARIABLE] = "1"
        flags += ["--server.maxUploadSize=5", "--server.maxWidgetStateSize=2", "--client.showErrorDetails=type"]

    from streamlit.web.cli import main as streamlit

    # Streamlit reads the settings in .streamlit/ beside the script, from any working folder.
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    streamlit(prog_name="streamlit")


def data(
    names: Annotated[
        list[str], Argument(help="Datasets, or tasks. The default is the sets of pairs and the tasks.")
    ] = [],
    only_list: Annotated[bool, Option("--list", help="Say what there is and what is here, and fetch nothing.")] = False,
    json: o.Json = False,
) -> None:
    """Fetch and verify public datasets. ANCHORLENS_DATA overrides the folder."""
    from anchorlens.datasets.benchmarks import PAIR_DATASETS
    from anchorlens.datasets.corpora import TREEBANK, WIKIPEDIA, WSD
    from anchorlens.datasets.wordnet import WORDNET
    from anchorlens.teaching.task_data import TASKS

    known = PAIR_DATASETS | {dataset.name: dataset for dataset in (WORDNET, WSD, TREEBANK, WIKIPEDIA)} | TASKS
    wanted = [name for typed in names for name in (TASKS if typed == "tasks" else [typed])]
    if unknown := [name for name in wanted if name not in known]:
        raise AnchorlensError(f"There is no dataset {unknown[0]!r}. Choose from: {', '.join(known)}, tasks.")
    datasets = [known[name] for name in wanted or (known if only_list else PAIR_DATASETS | TASKS)]
    for dataset in datasets:
        note(
            f"{dataset.name}: {dataset.title}, a download of {dataset.download_bytes / 1e6:,.1f} MB ({dataset.credit})."
        )
    states = {dataset.name: "present" if dataset.present else "absent" for dataset in datasets}
    failures = []
    for dataset in [] if only_list else datasets:
        try:
            dataset.fetch()
            states[dataset.name] = "verified"
        except AnchorlensError as error:
            states[dataset.name] = "failed"
            failures.append(str(error))
    lines = [*(f"{name}: {state}" for name, state in states.items()), f"Folder: {data_folder()}"]
    o.emit(json, {"folder": str(data_folder()), "datasets": states}, "\n".join(lines))
    if failures:
        raise AnchorlensError(" ".join(failures))


def bench(
    corpus: Annotated[list[str], Argument(help="The default is wikipedia if it is here, or else gensim-sample.")] = [],
    model: str = "roberta-base",
    sentences: Annotated[int, o.count("The corpus's first so many.")] = 2500,
    seconds: Annotated[int, o.count("The time given to each method that takes one context at a time.")] = 20,
    layers: o.Layers = None,
    device: o.Device = "auto",
    dtype: o.Dtype = "auto",
    json: o.Json = False,
) -> None:
    """Time extraction beside the paper's recipe, minicons and a plain loop, on the same text."""
    from anchorlens.cli.bench import as_table, run_bench
    from anchorlens.cli.timing import Workload
    from anchorlens.datasets.corpora import WIKIPEDIA, open_corpus

    names = corpus or [WIKIPEDIA.name if WIKIPEDIA.present else "gensim-sample"]
    texts = list(islice(open_corpus(names).sentences(), sentences))
    if not texts:
        raise AnchorlensError("The corpus holds no sentences.")
    report = run_bench(Workload(texts, model, o.layers_of(layers), device, dtype, seconds))
    o.emit(json, {"corpus": names, **asdict(report)}, f"{', '.join(names)}: {as_table(report)}")


def doctor(
    device: Annotated[str | None, Option(help="Also check this device, with a model of random weights.")] = None,
    json: o.Json = False,
) -> None:
    """Print versions, devices, caches and what is wrong, for a bug report."""
    from anchorlens.cli.doctor import inspect_installation

    result = asdict(inspect_installation())
    sections = {name.capitalize(): entries for name, entries in result.items() if name != "problems" and entries}
    failures = []
    if device:
        from anchorlens.cli.device_check import check_device

        try:
            check = check_device(device)
            failures = check.failures
            result["device_check"] = asdict(check)
            sections[f"Check of {check.device}"] = check.summary()
        except AnchorlensError as error:
            failures = [str(error)]
    result["problems"] += failures
    lines = []
    for title, entries in sections.items():
        lines += [title, *(f"  {name:22} {value}" for name, value in entries.items()), ""]
    lines += [f"Problem: {problem}" for problem in result["problems"]] or ["Nothing is wrong."]
    o.emit(json, result, "\n".join(lines))
    if failures:
        raise AnchorlensError(f"The device {device} did not pass. {' '.join(failures)}")
