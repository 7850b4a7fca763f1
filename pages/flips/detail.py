"""One pair: why it changed, what the other guides make of it, and its tags and notes."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from anchorlens.datasets.pairs import Pair
from anchorlens.evaluation.comparison import Verdict
from anchorlens.evaluation.flips import SIDES, Flips
from anchorlens.evaluation.wording import CUT_NOTICE, guide_title
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.present.flip_wording import guides_summary, pair_line, why_it_changed
from anchorlens.present.gauges import margins_html
from anchorlens.words.neighbours import Neighbourhood, nearest_to_vector
from pages.flips import in_compare, notes
from pages.flips.state import Workbench
from pages.shared import explanation, loaders, model, text
from pages.shared.view import View

OUTCOME_STYLES = {"fixed": "good", "gained": "good", "broken": "bad", "lost": "bad"}


def show(workbench: Workbench, selection: Flips, row: int) -> None:
    pair = selection.pairs.pairs[row]
    _show_navigation(workbench, selection, row)
    with st.container(border=True, key="open_pair"):
        show_summary(selection, row, context=text.MAX_TYPED)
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


def show_summary(
    flips: Flips, row: int, tags: Sequence[str] = (), note_count: int = 0, context: int = text.SHOWN_CONTEXT
) -> None:
    pair = flips.pairs.pairs[row]
    outcome = flips.outcome(row)
    html = text.usage_html(pair.first, context) + text.usage_html(pair.second, context)
    html += f'<span class="al-chip al-{OUTCOME_STYLES.get(outcome, "plain")}">{outcome}</span>'
    for tag in tags:
        html += f'<span class="al-chip al-tag">{for_html(tag)}</span>'
    if note_count:
        html += f'<span class="al-chip al-tag">{note_count} {"note" if note_count == 1 else "notes"}</span>'
    html += f" <small>{for_html(pair_line(flips, row))}</small>"
    if pair.doubt:
        html += f"<br><small>{for_html(pair.doubt)}</small>"
    st.html(html)


def _show_navigation(workbench: Workbench, selection: Flips, row: int) -> None:
    view = workbench.view
    all_keys = selection.pairs.keys
    keys = list(dict.fromkeys(all_keys[other] for other in selection.rows.tolist()))  # a repeated pair is one step
    if all_keys[row] in keys:
        index = keys.index(all_keys[row])
        position = f"Pair {index + 1:,} of {len(keys):,}"
    else:
        index = -1  # so that Next leads to the first pair
        position = "This pair is outside the selection."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the list", icon=":material/list:", on_click=view.set, kwargs={"pair": None})
        st.button("Previous", icon=":material/arrow_back:", disabled=index <= 0, on_click=_step, args=(view, keys, -1))
        is_last = index + 1 == len(keys)
        st.button("Next", icon=":material/arrow_forward:", disabled=is_last, on_click=_step, args=(view, keys, 1))
        st.caption(position)
        in_compare.show_buttons(workbench, row)


def _step(view: View, keys: list[str], steps: int) -> None:
    """From the pair that is open now, which after a quick second click is not yet the one on the screen."""
    index = keys.index(view.get("pair")) if view.get("pair") in keys else -1
    view.set(pair=keys[min(max(index + steps, 0), len(keys) - 1)])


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
            chips = text.neighbourhood_html(Neighbourhood(nearest["before"][index], nearest["after"][index]))
        else:
            chips = text.chip_row("Model", nearest["after"][index])
        st.html(text.usage_html(usage, 40) + chips)
