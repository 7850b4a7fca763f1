"""Time the Flips page's script after a change of filter: on WiC, and on 100,000 uploaded pairs.

The large file repeats the starter sentences with a number added, and its cosines are the starter pairs' with noise.
"""

import os
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice

import numpy as np
from streamlit.testing.v1 import AppTest

from anchorlens.bundle.reading import open_bundle
from anchorlens.datasets.starter import starter_pairs
from anchorlens.utils.paths import app_folder, workspace_folder
from anchorlens.utils.spreadsheet import as_csv
from anchorlens.workspace.uploads import keep_upload

MANY = 100_000
CHANGES = {
    "show": ["stayed wrong", "all", "fixed", "flipped"],
    "slice": ["Word form: different", "WordNet senses: 1", "all pairs"],
    "why": ["the threshold moved", ""],
    "q": ["the", "bank", ""],
    "t_after": [0.5, 0.6],
}


def page(folder: str) -> None:
    import sys
    import time

    import streamlit as st

    sys.path.insert(0, folder)
    from pages import flips
    from pages.shared import sidebar

    began = time.perf_counter()
    sidebar.show()
    flips.page()
    st.session_state.seconds = time.perf_counter() - began


def large_upload() -> str:
    starter = enumerate(islice(cycle(starter_pairs().pairs), MANY))
    rows = ([f"{p.first.marked} {n}", p.second.marked, p.label] for n, p in starter)
    began = time.perf_counter()
    bundle = open_bundle("roberta-base")
    upload = keep_upload(workspace_folder(), {"many.csv": as_csv(["sentence1", "sentence2", "label"], rows).encode()})
    print(f"Reading {MANY:,} pairs: {time.perf_counter() - began:.1f} s")
    scores = bundle.scores("starter")
    rng = np.random.default_rng(0)
    systems = {
        key: replace(found, cosines=np.resize(found.cosines, MANY) + rng.normal(0, 0.03, MANY), threshold=np.nan)
        for key, found in scores.systems.items()
    }
    made = replace(
        scores,
        digest=upload.read().pairs.digest,
        systems=systems,
        subword_counts=np.resize(scores.subword_counts, MANY),
    )
    made.save(upload.scores_path(bundle))
    return upload.name


def measure(title: str, pairs: str) -> None:
    app = AppTest.from_function(page, args=(str(app_folder()),), default_timeout=300)
    times = []
    app.session_state["is_owner"] = True
    app.query_params["pairs"] = pairs
    first = app.run().session_state.seconds
    for name, values in [*CHANGES.items()] * 2:
        for value in values:
            widget = {"q": app.text_input, "t_after": app.slider}.get(name, app.selectbox)
            times.append(1000 * widget(f"flips_{name}").set_value(value).run().session_state.seconds)
    print(f"{title}: first view {first:.1f} s; a filter, median {np.median(times):.0f} ms, most {max(times):.0f} ms")


with tempfile.TemporaryDirectory() as scratch:
    os.environ["ANCHORLENS_DESK"] = scratch
    measure("WiC", "wic")
    measure(f"{MANY:,} pairs", large_upload())
