"""One pair: why it changed, what the other guides make of it, and its tags and notes."""

from collections.abc import Sequence

import streamlit as st

from anchorlens.analysis.comparison import Verdict
from anchorlens.analysis.flip_wording import guides_summary, pair_line, why_it_changed
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.neighbours import Neighbourhood, nearest_to_vector
from anchorlens.analysis.wording import CUT_NOTICE, guide_title
from anchorlens.datasets.pairs import Pair
from anchorlens.figures.compare import guides_figure
from anchorlens.figures.escape import for_html, for_markdown
from pages import compare
from pages.flips import notes
from pages.flips.state import Workbench
from pages.shared import charts, loaders, model, sentences, text
from pages.shared.stepping import step_button
from pages.shared.view import View

OUTCOME_STYLES = {"fixed": "good", "gained": "good", "broken": "bad", "lost": "bad"}


def show(workbench: Workbench, selection: Flips, row: int) -> None:
    pair = selection.pairs.pairs[row]
    _show_navigation(workbench.view, selection, row)
    with st.container(border=True, key="open_pair"):
        show_summary(selection, row, context=text.MAX_TYPED)
        left, right = st.columns([5, 4], gap="large")
        with right:
            notes.show(workbench.notebook, pair)
            if not selection.changes.graded:
                _show_guides(workbench, row)
        with left:
            st.markdown(why_it_changed(selection, row))
            _show_neighbours(workbench, pair)


def show_summary(flips: Flips, row: int, tags: Sequence[str] = (), context: int = text.SHOWN_CONTEXT) -> None:
    pair = flips.pairs.pairs[row]
    outcome = flips.outcome(row)
    html = text.usage_html(pair.first, context) + text.usage_html(pair.second, context)
    html += f'<span class="al-chip al-{OUTCOME_STYLES.get(outcome, "plain")}">{outcome}</span>'
    for tag in tags:
        html += f'<span class="al-chip al-tag">{for_html(tag)}</span>'
    html += f" <small>{for_html(pair_line(flips, row))}</small>"
    if pair.doubt:
        html += f"<br><small>{for_html(pair.doubt)}</small>"
    st.html(html)


def compare_button(flips: Flips, row: int) -> None:
    if st.button("Open in Compare", key=f"open_{row}", icon=":material/compare_arrows:"):
        pair = flips.pairs.pairs[row]
        sentences.fill([pair.first.marked, pair.second.marked])
        st.switch_page(compare.route())


def _show_navigation(view: View, selection: Flips, row: int) -> None:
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
        step_button("Previous", ":material/arrow_back:", view, "pair", keys, index - 1)
        step_button("Next", ":material/arrow_forward:", view, "pair", keys, index + 1)
        st.caption(position)
        compare_button(selection, row)


def _show_guides(workbench: Workbench, row: int) -> None:
    before = Verdict.from_scores("Before", "before", workbench.flips.scores["before"], row)
    afters = []
    for guide, scores in workbench.sides["after"].scores_by_guide().items():
        afters.append(Verdict.from_scores(f"After, {guide_title(guide)}", "after", scores, row))
    st.markdown(for_markdown(guides_summary(before, afters)))
    charts.show(guides_figure([before, *afters]), "guides", "The pair under each guide")


def _show_neighbours(workbench: Workbench, pair: Pair) -> None:
    st.markdown("**Nearest anchors**")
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
    for usage, before, after in zip(usages, nearest["before"], nearest["after"], strict=True):
        st.html(text.usage_html(usage, 40) + text.neighbourhood_html(Neighbourhood(before, after)))
