"""One pair: why it changed, what the other guides make of it, and its tags and notes."""

from dataclasses import replace

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.evaluation.comparison import Verdict
from anchorlens.evaluation.flips import SIDES, Flips
from anchorlens.evaluation.wording import CUT_NOTICE, guide_title
from anchorlens.present import markup
from anchorlens.present.escape import for_markdown
from anchorlens.present.flip_wording import guides_summary, why_it_changed
from anchorlens.present.gauges import margins_html
from anchorlens.words.neighbours import Neighbourhood, nearest_to_vector
from pages.flips import in_compare, notes
from pages.flips.state import Workbench, open_pair, open_row
from pages.shared import explanation, loaders, model, text


def show(workbench: Workbench, selection: Flips, row: int) -> None:
    pair = selection.pairs.pairs[row]
    _show_navigation(workbench, selection, row)
    with st.container(border=True, key="open_pair"):
        st.html(markup.pair_html(selection, row, context=text.MAX_TYPED))
        left, right = st.columns([5, 4], gap="large")
        with right:
            notes.show(workbench.notebook, pair)
            if not selection.changes.graded and not workbench.given:
                _show_guides(workbench, row)
        with left:
            st.markdown(why_it_changed(selection, row))
            if workbench.sides:
                _show_neighbours(workbench, pair)
        if workbench.sides:
            _show_explanation(workbench, pair)


def _show_navigation(workbench: Workbench, selection: Flips, row: int) -> None:
    view = workbench.view
    rows = selection.rows.tolist()
    index = rows.index(row) if row in rows else -1  # from outside, Next leads to the first pair
    position = f"Pair {index + 1:,} of {len(rows):,}" if row in rows else "This pair is outside the selection."

    def step(steps: int) -> None:
        """From the pair that is open now, which after a quick second click is not yet the one on the screen."""
        now = open_row(view, selection)
        place = rows.index(now) if now in rows else -1
        open_pair(view, selection, rows[min(max(place + steps, 0), len(rows) - 1)])

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the list", icon=":material/list:", on_click=view.set, args=("pair row",))
        st.button("Previous", icon=":material/arrow_back:", disabled=index <= 0, on_click=step, args=(-1,))
        is_last = index + 1 == len(rows)
        st.button("Next", icon=":material/arrow_forward:", disabled=is_last, on_click=step, args=(1,))
        st.caption(position)
        in_compare.show_buttons(workbench, row)


def _show_guides(workbench: Workbench, row: int) -> None:
    """Every guide gets its threshold as the page's two sides do, and the one that is compared keeps its very own."""
    flips = workbench.flips
    loaded = workbench.sides["after"]
    by_guide = loaded.scores_by_guide(flips.pairs, workbench.fit)
    if loaded.side.space == "after":
        by_guide[loaded.side.guide] = flips.scores["after"]
    before = Verdict.of_pair("Before", "before", flips.scores["before"], row)
    afters = [Verdict.of_pair(f"After, {guide_title(guide)}", "after", side, row) for guide, side in by_guide.items()]
    st.markdown(for_markdown(guides_summary(before, afters)))
    st.html(margins_html([before, *afters]))


def _show_explanation(workbench: Workbench, pair: Pair) -> None:
    """It is of one system, before and after, which may not be the two sides that are compared."""
    loaded = workbench.sides["after"]
    side = loaded.side
    system = loaders.system(loaded.bundle.folder, side.guide, side.recipe, side.alpha)
    explanation.show(workbench.view, system, pair.first, pair.second, name="explain")
    explained = [replace(side, space=space) for space in SIDES]
    compared = [str(one.side) for one in workbench.sides.values()]
    if workbench.view.get("explain") and compared != [str(one) for one in explained]:
        st.caption(for_markdown(f"This explains {explained[0].description}, and {explained[1].description}."))


def _show_neighbours(workbench: Workbench, pair: Pair) -> None:
    st.markdown("**Nearest words**")
    usages = [pair.first, pair.second]
    embeddings = {}
    nearest = {}
    for name, loaded in workbench.sides.items():
        side = loaded.side
        system = loaders.system(loaded.bundle.folder, side.guide, side.recipe, side.alpha)
        if not model.can_encode(system, usages, button_key=f"for {name}"):
            return
        embeddings[name] = system.encode(usages)
        nearest[name] = [nearest_to_vector(system, embedding.vector, side.space, 5) for embedding in embeddings[name]]
    if any(embedding.truncated for embedding in embeddings["after"]):
        st.caption(CUT_NOTICE)
    for index, usage in enumerate(usages):
        if "before" in nearest:
            chips = markup.neighbourhood_html(Neighbourhood(nearest["before"][index], nearest["after"][index]))
        else:
            chips = markup.chip_row("Model", nearest["after"][index])
        st.html(markup.usage_html(usage, 40) + chips)
