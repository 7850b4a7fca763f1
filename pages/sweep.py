"""Sweep: which model, layer and post-processing is best on a set of pairs."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.building.preview import MODELS
from anchorlens.bundle.reading import shipped_bundles
from anchorlens.datasets.benchmarks import BENCHMARKS
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.ranking import always_wrong, rank_systems
from anchorlens.evaluation.wording import label
from anchorlens.present import markup, report
from anchorlens.present.sweep import row_title, sweep_figure, sweep_summary, sweep_table
from anchorlens.workspace import jobs
from anchorlens.workspace.builds import model_source
from anchorlens.workspace.sweeps import SCORES, Sweep, SweepRequest, kept_sweeps
from anchorlens.workspace.uploads import kept_uploads
from pages import flips
from pages.flips import uploading
from pages.flips.state import NAMES as FLIPS_NAMES
from pages.flips.widgets import distinct_titles, remove_button
from pages.shared import charts, job_card, sidebar, text, visitor
from pages.shared.tables import download_page, show_table
from pages.shared.view import View

MAX_LISTED = 100


def route() -> StreamlitPage:
    return st.Page(page, title="Sweep", url_path="sweep")


def page() -> None:
    st.title("Which model, layer and method is best?", anchor=False)
    view = View.open("sweep", "sweep first second tab new pairs model layers")
    sweeps = kept_sweeps(own=not visitor.is_guest())
    titles = distinct_titles({name: sweep.title for name, sweep in sweeps.items()})
    with st.container(horizontal=True, vertical_alignment="center"):
        options: dict[str, Any] = {"format_func": titles.get, "label_visibility": "collapsed", "width": 520}
        sweep = sweeps[view.select(st.selectbox, "Sweep", "sweep", titles, "first second", **options)]
        if sweep.name != "sweep" and not jobs.is_running(sweep.folder):
            remove_button("Remove", "Its scores go. Tags and notes on its pairs stay.", sweep.remove)
        is_asking = not visitor.is_guest() and view.toggle(st.toggle, "New sweep", "new")
    if is_asking:
        with st.container(border=True), text.problems_shown():
            _ask_for_sweep(view)
        return
    if sweep.name != "sweep":
        status = jobs.status_of(sweep.folder)
        job_card.show_state(sweep.folder, status)
        job_card.resume_button(sweep.folder, status)
    if sweep.is_finished:
        _show_results(view, sweep)


def _ask_for_sweep(view: View) -> None:
    offered = {name: upload.title for name, upload in kept_uploads(visitor.workspace()).items()}
    offered |= {name: benchmark.title for name, benchmark in BENCHMARKS.items()} | {"starter": "Starter pairs"}
    titles = distinct_titles(offered | {uploading.UPLOAD: "Upload your own…"})
    pairs = view.select(st.selectbox, "Pairs", "pairs", titles, format_func=titles.get, width=320)
    language = sidebar.current_system().language
    if pairs == uploading.UPLOAD:
        uploading.ask_for_file(view, language)
        return
    models = view.get("model").splitlines()
    st.multiselect(
        "Models",
        list(dict.fromkeys([*visitor.bundles(), *MODELS, *models])),
        placeholder="Choose, or type a Hugging Face name or a folder",
        accept_new_options=True,
        filter_mode="prefix",
        select_all=False,
        **view.linked("model", models, lambda chosen: view.set(model="\n".join(chosen))),
    )
    layers = view.text(st.text_input, "Layers", "layers", "each", help="Such as `7-12 8 12`, or `each`.", width=320)
    if st.button("Start", type="primary", icon=":material/play_arrow:", disabled=not models):
        own = {name: str(folder) for name, folder in visitor.bundles().items() if name not in shipped_bundles()}
        sources = tuple(own.get(model) or model_source(model) for model in models)
        sweep = Sweep.new(SweepRequest(pairs, titles[pairs], sources, tuple(layers.split()), language.code))
        sweep.start()
        view.set("new first second", sweep=sweep.name)
        st.rerun()


@st.cache_resource(max_entries=8, show_spinner="Ranking…", hash_funcs={Sweep: repr})
def _ranked(sweep: Sweep, modified_at: int) -> tuple[PairSet, pd.DataFrame, list[int]]:
    given = sweep.pairs()
    systems = sweep.scores(given.pairs.digest).systems
    wrong = always_wrong(given.pairs, systems).tolist() if given.pairs.kind == "binary" else []
    return given.pairs, rank_systems(given, systems), wrong


def _show_results(view: View, sweep: Sweep) -> None:
    pairs, table, wrong = _ranked(sweep, (sweep.folder / SCORES).stat().st_mtime_ns)
    st.html(markup.answer_html("", sweep_summary(table)))
    charts.show(sweep_figure(table), "sweep", "Each method's score against the layer")
    titles = [row_title(*row) for row in table[["model", "layers", "method"]].itertuples(index=False)]
    rows = range(len(titles))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = view.select(st.selectbox, "Before", "first", rows, format_func=titles.__getitem__)
        second = view.select(
            st.selectbox, "After", "second", rows, default=int(table["score"].idxmax()), format_func=titles.__getitem__
        )
        chosen = {"pairs": pairs.name, "sweep": sweep.name, "first": first, "second": second}
        if st.button("Open in Flips", icon=":material/swap_vert:"):
            _open_in_flips(chosen)
    if pairs.kind != "binary" or view.tabs("Table", "Pairs that all get wrong") == "Table":
        show_table(sweep_table(table))
        download_page(lambda: report.page([report.sweep_section(table)], [sweep.title]), "sweep")
        return
    st.markdown(f"Every system misjudges **{len(wrong):,}** of the pairs. Such pairs often have a wrong label.")
    for row in wrong[:MAX_LISTED]:
        pair = pairs.pairs[row]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            sentences = markup.usage_html(pair.first) + markup.usage_html(pair.second)
            st.html(f"{sentences}<small>Labelled {label(pair.same)}</small>")
            if st.button("Study", key=f"study_{row}", icon=":material/search:"):
                _open_in_flips(chosen | {"pair": pair.key, "row": row})
    if len(wrong) > MAX_LISTED:
        st.caption(f"These are the first {MAX_LISTED}.")


def _open_in_flips(choices: dict[str, object]) -> None:
    View.of("flips").set(FLIPS_NAMES.replace("notebook", ""), **choices)
    st.switch_page(flips.route())
