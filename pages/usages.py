"""Usages: one word in many contexts, its senses, and analogies."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.flips import SIDES
from anchorlens.analysis.neighbours import Neighbourhood, nearest_in_guide
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import group_notice, guide_title
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.figures.usages import paired_bars, usages_figure
from anchorlens.lessons.analogies import EXAMPLES, answer_verdict
from anchorlens.lessons.spread import spread_verdict, spreads
from anchorlens.lessons.steps import SPORT, THEATRE
from anchorlens.lessons.usages import UNLABELLED, WordUsages, nearest_usages, starter_word
from anchorlens.utils.vectors import cosine_matrix
from pages.shared import charts, loaders, sidebar, text, usage_source
from pages.shared.view import View

LABELLED = "The starter sentences were written for Anchorlens, and their senses are model-labelled."


def route() -> StreamlitPage:
    return st.Page(page, title="Usages", icon=":material/workspaces:", url_path="usages")


def page() -> None:
    st.title("What does context do to a word?", anchor=False)
    view = View.open("usages", "tab from word colour clusters space analogy")
    parts = {
        "One word": _one_word,
        "Play": _play,
        "Plant": _plant,
        "The paper's explanation": _spread,
        "Analogies": _analogies,
    }
    parts[view.tabs(*parts)](view, sidebar.current_system())


def _maps(system: System, found: WordUsages, clusters: int = 0) -> None:
    places = found.places(system)
    for side, column in zip(SIDES, st.columns(2), strict=True):
        groups = found.clusters(system, side, clusters) if clusters else found.senses
        figure = usages_figure(places, side, found.usages, groups)
        charts.show(figure, side, f"The word's usages {side}", column)


def _notice(system: System, found: WordUsages) -> None:
    rows = [row for row, sense in enumerate(found.senses) if sense != UNLABELLED]
    if len(set(senses := [found.senses[row] for row in rows])) < len(rows):
        st.markdown(
            group_notice(senses, {side: cosine_matrix(system.into(side, found.vectors[rows])) for side in SIDES})
        )


def _one_word(view: View, system: System) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if not (found := usage_source.choose(view, system, row)):
        return
    with row:
        options = ("sense", "cluster") if set(found.senses) != {UNLABELLED} else ("cluster",)
        clusters = int(view.number("clusters", 3, 2, 7))
        if view.select(st.segmented_control, "Colour by", "colour", options, required=True) == "sense":
            clusters = 0
        else:
            st.number_input(
                "Clusters",
                2,
                7,
                help="Found in each full space, by Ward's method.",
                width=130,
                **view.bound("clusters", clusters),
            )
    _maps(system, found, clusters)
    _notice(system, found)
    st.caption(
        f"{len(found.usages)} usages, each space in its own principal plane. Hover for the sentence. "
        f"{LABELLED * (not view.get('from') or view.get('from') == 'starter usages')}"
    )


def _play(view: View, system: System) -> None:
    static, play = nearest_in_guide(system, "play", 10), starter_word(system, "play")
    st.markdown(
        f"{for_markdown(guide_title(system.guide))} has one vector for *play*, and so one list of neighbours for "
        "all its senses."
    )
    st.html(text.chip_row("Static", static))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "The model gives each usage its own. These are the nearest among all the starter usages:", width="content"
        )
        space = view.select(st.segmented_control, "Space", "space", SIDES, required=True, label_visibility="collapsed")
    for place, column in zip((SPORT, THEATRE[0]), st.columns(2), strict=True):
        near = nearest_usages(system, play.usages[place], space, 4)
        with column.container(border=True, gap="xsmall"):
            st.html(f"<b>{play.senses[place].capitalize()}</b>" + text.usage_html(play.usages[place]))
            st.html(
                "".join(
                    f'<div class="al-near"><small>{n.cosine:.2f}</small>{text.usage_html(n.usage)}'
                    f"<small>{for_html(n.sense)}</small></div>"
                    for n in near
                )
            )
            others = play.senses.count(play.senses[place]) - 1
            st.caption(
                f"{sum(n.sense == play.senses[place] for n in near[:others])} of the nearest {others} are this "
                f"sense's {others} other usages."
            )
    st.caption(LABELLED)


def _plant(view: View, system: System) -> None:
    plant = starter_word(system, "plant")
    _maps(system, plant)
    _notice(system, plant)
    for sense, column in zip(dict.fromkeys(plant.senses), st.columns(3), strict=True):
        near = Neighbourhood.of_vector(system, plant.sense_mean(sense), k=5)
        example = text.usage_html(plant.usages[plant.senses.index(sense)])
        column.container(border=True).html(f"<b>{sense.capitalize()}</b>{example}{text.neighbourhood_html(near)}")
    st.caption(f"The lists are the anchors nearest to each sense's mean. {LABELLED}")


def _spread(view: View, system: System) -> None:
    st.markdown("The paper says that the transform helps by drawing together the usages of words that have one sense.")
    found = spreads(system)
    left, right = st.columns([3, 2], gap="large")
    rows = {f"{kind}<br>({s.words} words)": {"before": s.before, "after": s.after} for kind, s in found.items()}
    charts.show(paired_bars(rows, "Mean distance, 1 − cosine"), "spread", "Distances before and after", left)
    right.markdown("\n".join(f"- {line}" for line in spread_verdict(found)))
    st.caption(f"Intervals resample words. {LABELLED} The Results page tests the same claim on WiC.")


def _analogies(view: View, system: System) -> None:
    spaces, (left, right) = loaders.word_spaces(system), st.columns(2, gap="large")
    with left, text.problems_shown():
        typed = view.get("analogy") or next(iter(EXAMPLES))
        st.selectbox(
            "Choose or type an analogy",
            dict.fromkeys([*EXAMPLES, typed]),
            accept_new_options=True,
            **view.bound("analogy", typed),
        )
        found = spaces.solve(typed)
        st.html("".join(text.chip_row(name.title(), answers) for name, answers in found.items()))
        st.markdown(answer_verdict(typed, found))
        st.caption(
            f"The nearest of {len(spaces.words):,} words. As is usual, the three that you typed cannot be the answer."
        )
    if rows := {
        f"{name}<br>({known:,} of {total:,})": scores for name, (known, total, scores) in spaces.scores.items()
    }:
        figure = paired_bars(rows, "Accuracy, or Spearman for SimLex", digits=2)
        charts.show(figure, "analogies", "Each space's scores", right)
        right.caption(
            "The analogy questions (Mikolov et al. 2013) and SimLex-999 (Hill et al. 2015) come with gensim. Only "
            "items whose words are all here count, so these scores do not compare with published ones."
        )
