"""Results: our scores beside the paper's, its claims, the controls, and a better recipe."""

from functools import cache

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.figures import results as figures
from anchorlens.figures.style import FigureDict
from anchorlens.recipes import RECIPES
from anchorlens.results import findings, tables
from anchorlens.results.published import COLUMNS, SOURCE
from anchorlens.results.shipped import BASE, MAIN, Results, after, shipped_figures
from pages.shared import charts
from pages.shared.tables import show_table
from pages.shared.view import View

BADGES = {"holds": "green", "holds in part": "violet", "within noise": "gray", "does not hold": "red"}
MEASURES_HELP = (
    "Usim, SCWS and CoSimLex-II are Spearman correlations with people's ratings. CoSimLex-I correlates the changes "
    "across two contexts. WiC is test accuracy, and its AUC, over all splits, needs no threshold."
)


def route() -> StreamlitPage:
    return st.Page(page, title="Results", icon=":material/fact_check:", url_path="results")


def page() -> None:
    st.title("Does the paper's result hold?", anchor=False)
    st.caption(f"Our figures for the shipped bundles, beside those of {SOURCE}. The sidebar does not change them.")
    view, results = View.open("results", "tab encoder measure over with"), shipped_figures()
    parts = {
        "Beside the paper": _beside,
        "Six claims": _claims,
        "Guide, alpha and size": _sweeps,
        "Controls": _controls,
        "A better recipe?": _recipe,
        "Set-up": _setup,
    }
    parts[view.tabs(*parts)](view, results)


def _encoder(view: View, results: Results) -> str:
    return view.select(st.segmented_control, "Encoder", "encoder", results["encoders"], required=True)


def _measure(view: View) -> str:
    titles = tables.TITLES
    return view.select(
        st.selectbox, "Benchmark", "measure", titles, format_func=titles.get, help=MEASURES_HELP, width=160
    )


@cache
def _forest(encoder: str, measure: str) -> FigureDict:
    return figures.guides_forest(shipped_figures(), encoder, measure).to_dict()


def _beside(view: View, results: Results) -> None:
    encoder = _encoder(view, results)
    st.markdown(
        f"With SGNS, against before, it is {findings.gain_verdict(results, after(encoder, 'sgns'), 'before')}. "
        f"Against raw vectors it is {findings.gain_verdict(results, after(encoder, 'sgns'), 'raw')}.",
        help=MEASURES_HELP,
    )
    for measure, column in zip(COLUMNS, st.columns(len(COLUMNS), gap="xsmall"), strict=True):
        figure = _forest(encoder, measure)
        charts.show(figure, measure, f"Gains on {tables.TITLES[measure]}", column)
    st.caption(
        "● ours, with its 95% interval; one that crosses 0 is within noise." + " ◇ published." * (encoder != BASE)
    )
    for table in (tables.scores_table, tables.gains_table):
        show_table(table(results, encoder))
    show_table(tables.flips_table(results))
    show_table(tables.pairs_table(results))


def _claims(view: View, results: Results) -> None:
    for number, finding in enumerate(findings.claims(results), 1):
        with st.container(border=True):
            st.markdown(f":{BADGES[finding.verdict]}-badge[{finding.verdict}] **{number}. {finding.claim}.**")
            st.markdown("\n".join(f"- {line}" for line in finding.lines))
    st.caption(findings.how_judged())


def _sweeps(view: View, results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = _measure(view)
        recipe = view.select(st.segmented_control, "Recipe", "with", RECIPES, required=True)
        baseline = view.select(st.segmented_control, "Gain over", "over", ("before", "raw"), required=True)
    st.subheader("Encoder by guide", anchor=False)
    figure = figures.heat_map(results, recipe, measure, baseline)
    charts.show(figure, "guides", "The gain for each encoder and guide")
    st.caption("At alpha 0.5. A star marks a gain whose 95% interval leaves out 0. An empty cell was not fitted.")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Alpha", anchor=False)
        chart = st.container()
        figure = figures.alpha_curves(results, _encoder(view, results), recipe, measure, baseline)
        charts.show(figure, "alpha", "Gain against alpha", chart)
    with right:
        st.subheader("Corpus size", anchor=False)
        figure = figures.size_curve(results, measure, baseline)
        charts.show(figure, "size", "Gain against corpus size")
        st.caption(f"Always {MAIN} with SGNS, under the paper's recipe at alpha 0.5.")


def _controls(view: View, results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        encoder, measure = _encoder(view, results), _measure(view)
    st.markdown(
        "Would something simpler do as well? Against before, standardising alone is "
        f"{findings.gain_verdict(results, f'{encoder}/before/standardised', 'before')}. A shuffled SGNS guide is "
        f"{findings.gain_verdict(results, f'{encoder}/shuffled/sgns', 'before')}."
    )
    figure = figures.controls_forest(results, encoder, measure)
    charts.show(figure, "controls", "Each control's gain over before")
    show_table(tables.controls_table(results, encoder))
    show_table(tables.paper_controls_table(results))


def _recipe(view: View, results: Results) -> None:
    st.markdown(
        "A search on the tuning sets chose a **whitened** recipe: it standardises, whitens the anchors and partly the "
        "guide, and weights anchors by their contexts. It was frozen, and then scored once on the reporting sets. "
        "It did not win there, so the sidebar does not offer it."
    )
    st.markdown("\n".join(f"- {line}" for line in findings.target_verdict(results)))
    for table in (tables.recipe_table, tables.search_table, tables.layers_table):
        show_table(table(results))


def _setup(view: View, results: Results) -> None:
    st.subheader("How it differs from the paper's", anchor=False)
    st.markdown("\n".join(f"- {line}" for line in findings.differences(results)))
    show_table(tables.setup_table(results))
