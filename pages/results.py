"""Results: the paper's claims, our scores beside its own, the controls, and what the paper did not try."""

from collections.abc import Iterable
from functools import cache

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.bundle.reading import shipped_bundles
from anchorlens.present import claims, published, result_charts, result_tables
from anchorlens.present.published import PAPER_BENCHMARKS
from anchorlens.present.results import MAIN, TITLES, Row, after, shipped, systems_of, verdict
from anchorlens.recipes import RECIPES
from pages.shared import charts
from pages.shared.tables import show_table
from pages.shared.view import View

BADGE_COLOURS = {"holds": "green", "holds in part": "violet", "within noise": "gray", "does not hold": "red"}
BENCHMARKS_HELP = (
    "Usim, SCWS and CoSimLex-II are Spearman correlations with people's ratings. CoSimLex-I correlates the changes "
    "across two contexts. WiC is test accuracy, and its AUC, over all splits, needs no threshold."
)
_guides_forest = cache(result_charts.guides_forest)


def route() -> StreamlitPage:
    return st.Page(page, title="Results", url_path="results")


def page() -> None:
    st.title("Does the paper's result hold?", anchor=False)
    view = View.open("results", "tab encoder measure over with")
    tabs = {
        "Six claims": _claims_tab,
        "Scores": _scores_tab,
        "Controls": _controls_tab,
        "Beyond the paper": _beyond_tab,
    }
    tabs[view.tabs(*tabs)](view)


def _claims_tab(view: View) -> None:
    st.markdown(f"What {published.SOURCE} claim, and what our repeat of their study finds.")
    for number, finding in enumerate(claims.judge_claims(shipped()), 1):
        badge = f":{BADGE_COLOURS[finding.verdict]}-badge[{finding.verdict}]"
        with st.expander(f"{badge} **{number}. {finding.claim}.**", expanded=number == 1):
            _show_bullets(finding.lines)
    with st.expander("How they are judged, and how our set-up differs"):
        _show_bullets([claims.HOW_JUDGED, *published.DIFFERENCES])
        show_table(result_tables.setup_table())


def _scores_tab(view: View) -> None:
    model = _choose_model(view, shipped_bundles())
    st.markdown(
        f"Pulled towards SGNS, the model is {verdict(Row(model, after(), 'before'))}. "
        f"That is against its centred vectors. Against its raw ones it is {verdict(Row(model, after(), 'raw'))}.",
        help=BENCHMARKS_HELP,
    )
    for benchmark, column in zip(PAPER_BENCHMARKS, st.columns(len(PAPER_BENCHMARKS), gap="xsmall"), strict=True):
        charts.show(_guides_forest(model, benchmark), benchmark, f"Gains on {TITLES[benchmark]}", column)
    st.caption("● ours, with its 95% interval." + " ◇ published." * (model in published.SCORES))
    show_table(result_tables.scores_table(model))
    show_table(result_tables.gains_table(model))
    show_table(result_tables.wic_table())

    st.subheader("Strength and corpus size", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        benchmark = _choose_benchmark(view)
        recipes = [recipe for recipe in RECIPES if f"before/{recipe}" in systems_of(model)]
        recipe = view.select(st.segmented_control, "Recipe", "with", recipes, required=True)
        baseline = view.select(st.segmented_control, "Gain over", "over", ("before", "raw"), required=True)
    left, right = st.columns(2, gap="large")
    charts.show(result_charts.alpha_curves(model, recipe, benchmark, baseline), "alpha", "Gain against alpha", left)
    charts.show(result_charts.size_curve(benchmark, baseline), "size", "Gain against corpus size", right)
    right.caption(f"Always {MAIN} with SGNS, under the paper's recipe at alpha 0.5.")


def _controls_tab(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = _choose_model(view, [name for name in shipped_bundles() if systems_of(f"{name}/controls")])
        benchmark = _choose_benchmark(view)
    rows = result_tables.control_rows(model)
    st.markdown(
        "Would something simpler do as well? Against before, standardising alone is "
        f"{verdict(rows['Standardising alone'])}. "
        f"A shuffled SGNS guide is {verdict(rows['Shuffled SGNS as guide'])}."
    )
    charts.show(result_charts.controls_forest(model, benchmark), "controls", "Each control's gain over before")
    show_table(result_tables.controls_table(model))
    show_table(result_tables.paper_controls_table())


def _beyond_tab(view: View) -> None:
    show_table(result_tables.models_table())
    show_table(result_tables.blended_table())
    show_table(result_tables.languages_table())
    show_table(result_tables.dwug_table())
    show_table(result_tables.tagging_table())


def _choose_model(view: View, models: Iterable[str]) -> str:
    return view.select(st.segmented_control, "Model", "encoder", models, default=MAIN, required=True)


def _choose_benchmark(view: View) -> str:
    names = (*PAPER_BENCHMARKS, "auc")
    return view.select(
        st.selectbox, "Benchmark", "measure", names, format_func=TITLES.get, help=BENCHMARKS_HELP, width=160
    )


def _show_bullets(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {line}" for line in lines))
