"""Results: our scores beside the paper's, its claims, the controls, and the search for a better recipe."""

from collections.abc import Iterable
from functools import cache

import plotly.graph_objects as go
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.figures import results as figures
from anchorlens.results import claims, newer, published, score_tables, search, study_setup
from anchorlens.results.dwug import dwug_table, shipped_dwug
from anchorlens.results.gains import BENCHMARK_TITLES, gain_verdict
from anchorlens.results.published import PAPER_BENCHMARKS
from anchorlens.results.records import Results
from anchorlens.results.shipped import shipped_results
from anchorlens.results.systems import MAIN, after, before, encoders_with_controls, scored_recipes
from pages import results_blending
from pages.shared import charts
from pages.shared.tables import show_table
from pages.shared.view import View

BADGE_COLOURS = {"holds": "green", "holds in part": "violet", "within noise": "gray", "does not hold": "red"}
BENCHMARKS_HELP = (
    "Usim, SCWS and CoSimLex-II are Spearman correlations with people's ratings. CoSimLex-I correlates the changes "
    "across two contexts. WiC is test accuracy, and its AUC, over all splits, needs no threshold."
)


def route() -> StreamlitPage:
    return st.Page(page, title="Results", icon=":material/fact_check:", url_path="results")


def page() -> None:
    st.title("Does the paper's result hold?", anchor=False)
    st.caption(
        f"Our figures for the shipped bundles, beside those of {published.SOURCE}. The sidebar does not change them."
    )
    view = View.open("results", "tab encoder measure over with")
    tabs = {
        "Beside the paper": _scores_tab,
        "Six claims": _claims_tab,
        "Guide, alpha and size": _sweeps_tab,
        "Controls": _controls_tab,
        "Blended": lambda view, _: results_blending.show(view),
        "A better recipe?": _search_tab,
        "Newer models": _newer_tab,
        "Senses and change": _dwug_tab,
        "Set-up": _setup_tab,
    }
    show_tab = tabs[view.tabs(*tabs)]
    show_tab(view, shipped_results())


def _scores_tab(view: View, results: Results) -> None:
    encoder = _choose_encoder(view, results.encoders)
    system = after(encoder, "sgns")
    st.markdown(
        f"Pulled towards SGNS, the model is {gain_verdict(results, system, 'before')}. "
        f"That is against its centred vectors. Against its raw ones it is {gain_verdict(results, system, 'raw')}.",
        help=BENCHMARKS_HELP,
    )
    columns = st.columns(len(PAPER_BENCHMARKS), gap="xsmall")
    for benchmark, column in zip(PAPER_BENCHMARKS, columns, strict=True):
        charts.show(_guides_forest(encoder, benchmark), benchmark, f"Gains on {BENCHMARK_TITLES[benchmark]}", column)
    legend = "● ours, with its 95% interval; one that crosses 0 is within noise."
    if encoder in published.SCORES:
        legend += " ◇ published."
    st.caption(legend)
    show_table(score_tables.scores_table(results, encoder))
    show_table(score_tables.gains_table(results, encoder))
    show_table(score_tables.flips_table(results))
    show_table(score_tables.cosines_table(results))


def _claims_tab(view: View, results: Results) -> None:
    for number, finding in enumerate(claims.judge_claims(results.evidence), 1):
        with st.container(border=True):
            st.markdown(f":{BADGE_COLOURS[finding.verdict]}-badge[{finding.verdict}] **{number}. {finding.claim}.**")
            _show_bullets(finding.lines)
    st.caption(claims.HOW_JUDGED)


def _sweeps_tab(view: View, results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        benchmark = _choose_benchmark(view)
        recipe = view.select(st.segmented_control, "Recipe", "with", scored_recipes(results), required=True)
        baseline = view.select(st.segmented_control, "Gain over", "over", ("before", "raw"), required=True)
    st.subheader("Model by guide", anchor=False)
    figure = figures.heat_map(results, recipe, benchmark, baseline)
    charts.show(figure, "guides", "The gain for each encoder and guide")
    st.caption("At alpha 0.5. A star marks a gain whose 95% interval leaves out 0. An empty cell was not fitted.")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Strength (alpha)", anchor=False)
        chart_slot = st.container()
        encoder = _choose_encoder(view, results.encoders)
        figure = figures.alpha_curves(results, encoder, recipe, benchmark, baseline)
        charts.show(figure, "alpha", "Gain against alpha", chart_slot)
    with right:
        st.subheader("Corpus size", anchor=False)
        charts.show(figures.size_curve(results, benchmark, baseline), "size", "Gain against corpus size")
        st.caption(f"Always {MAIN} with SGNS, under the paper's recipe at alpha 0.5.")


def _controls_tab(view: View, results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        encoder = _choose_encoder(view, encoders_with_controls(results))
        benchmark = _choose_benchmark(view)
    standardising = gain_verdict(results, before(encoder, "standardised"), "before")
    shuffling = gain_verdict(results, f"{encoder}/shuffled/sgns", "before")
    st.markdown(
        f"Would something simpler do as well? Against before, standardising alone is {standardising}. "
        f"A shuffled SGNS guide is {shuffling}."
    )
    charts.show(figures.controls_forest(results, encoder, benchmark), "controls", "Each control's gain over before")
    show_table(score_tables.controls_table(results, encoder))
    show_table(score_tables.paper_controls_table(results))


def _search_tab(view: View, results: Results) -> None:
    st.markdown(search.search_summary(results))
    _show_bullets([*search.target_verdicts(results), search.closest_step_warning(results.search)])
    show_table(search.chosen_recipe_table(results))
    show_table(search.search_table(results.search))
    show_table(search.layer_trials_table(results.layer_trials))


def _newer_tab(view: View, results: Results) -> None:
    shipped = newer.shipped_newer()
    st.markdown("Does the paper's transform still help with the models of today?")
    st.markdown("\n".join(f"- {line}" for line in newer.model_verdicts(shipped)))
    show_table(newer.models_table(shipped))
    if shipped.echo:
        st.markdown(newer.echo_verdict(shipped.echo))
    show_table(newer.languages_table(shipped))


def _dwug_tab(view: View, results: Results) -> None:
    st.markdown("Does the transform help to find a word's senses, and to tell which words have changed?")
    show_table(dwug_table(shipped_dwug()))


def _setup_tab(view: View, results: Results) -> None:
    st.subheader("How it differs from the paper's", anchor=False)
    _show_bullets(study_setup.differences_from_paper(results))
    show_table(study_setup.setup_table(results))


def _choose_encoder(view: View, encoders: Iterable[str]) -> str:
    return view.select(st.segmented_control, "Model", "encoder", encoders, required=True)


def _choose_benchmark(view: View) -> str:
    titles = BENCHMARK_TITLES
    return view.select(
        st.selectbox, "Benchmark", "measure", titles, format_func=titles.get, help=BENCHMARKS_HELP, width=160
    )


def _show_bullets(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {line}" for line in lines))


@cache
def _guides_forest(encoder: str, benchmark: str) -> go.Figure:
    return figures.guides_forest(shipped_results(), encoder, benchmark)
