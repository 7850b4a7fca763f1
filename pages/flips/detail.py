"""One pair: why it changed, what the other guides make of it, and its tags and notes."""

from collections.abc import Sequence

import streamlit as st

from anchorlens.analysis.flip_wording import guides_verdict, pair_line, why_it_changed
from anchorlens.analysis.flips import Flips
from anchorlens.analysis.neighbours import Neighbourhood, nearest_to_vector
from anchorlens.analysis.sides import judged_row, other_guides
from anchorlens.analysis.wording import CUT_NOTICE
from anchorlens.figures.compare import guides_figure
from anchorlens.figures.escape import for_html, for_markdown
from pages import compare
from pages.flips import notes
from pages.flips.state import Workbench
from pages.shared import charts, loaders, model, sentences, text

GOOD, BAD = ("fixed", "gained"), ("broken", "lost")


def summary(flips: Flips, row: int, tags: Sequence[str] = (), whole: bool = False) -> None:
    pair, outcome = flips.pairs.pairs[row], flips.outcome(row)
    look = "good" if outcome in GOOD else "bad" if outcome in BAD else "plain"
    chips = "".join(f'<span class="al-chip al-tag">{for_html(tag)}</span>' for tag in tags)
    doubt = f"<br><small>{for_html(pair.doubt)}</small>" if pair.doubt else ""
    st.html(
        "".join(
            text.usage_html(usage, text.MAX_TYPED if whole else text.SHOWN_CONTEXT)
            for usage in (pair.first, pair.second)
        )
        + f'<span class="al-chip al-{look}">{outcome}</span>{chips} '
        + f"<small>{for_html(pair_line(flips, row))}</small>{doubt}"
    )


def compare_button(flips: Flips, row: int) -> None:
    if st.button("Open in Compare", key=f"open_{row}", icon=":material/compare_arrows:"):
        sentences.fill([flips.pairs.pairs[row].first.marked, flips.pairs.pairs[row].second.marked])
        st.switch_page(compare.route())


def show(bench: Workbench, listed: Flips, row: int) -> None:
    _steps(bench, listed, row)
    with st.container(border=True, key="open_pair"):
        summary(listed, row, whole=True)
        left, right = st.columns([5, 4], gap="large")
        with right:
            notes.for_pair(bench.notebook, listed.pairs.pairs[row])
            if not listed.changes.graded:
                _guides(bench, listed, row)
        with left:
            st.markdown(why_it_changed(listed, row))
            _neighbours(bench, row)


def _steps(bench: Workbench, listed: Flips, row: int) -> None:
    view, keys = bench.view, listed.pairs.keys
    rows = list(dict.fromkeys(keys[r] for r in listed.rows.tolist()))  # a repeated pair is one step
    place = rows.index(keys[row]) if keys[row] in rows else -1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the list", icon=":material/list:", on_click=view.set, args=("pair",))
        for title, icon, step in (("Previous", "arrow_back", place - 1), ("Next", "arrow_forward", place + 1)):
            there = rows[step] if 0 <= step < len(rows) else None
            st.button(title, icon=f":material/{icon}:", disabled=not there, on_click=view.set, kwargs={"pair": there})
        st.caption(f"Pair {place + 1:,} of {len(rows):,}" if place >= 0 else "This pair is outside the selection.")
        compare_button(listed, row)


def _guides(bench: Workbench, flips: Flips, row: int) -> None:
    after = bench.sides["after"]
    before = judged_row("Before", "before", flips.scores["before"], row)
    others = other_guides(after.side, after.bundle, after.scores)
    rows = [judged_row(f"After, {title}", "after", scores, row) for title, scores in others.items()]
    st.markdown(for_markdown(guides_verdict(before, rows)))
    charts.show(guides_figure([before, *rows]), "guides", "The pair under each guide")


def _neighbours(bench: Workbench, row: int) -> None:
    pair = bench.flips.pairs.pairs[row]
    usages, near = [pair.first, pair.second], []
    st.markdown("**Nearest anchors**")
    for name, scored in bench.sides.items():
        side = scored.side
        system = loaders.system(scored.bundle.folder, side.guide, side.recipe, side.alpha)
        if not model.can_encode(system, usages, ask=f"for {name}"):
            return
        embeddings = system.encode(usages)
        near.append([nearest_to_vector(system, embedding.vector, side.space, 5) for embedding in embeddings])
    if any(embedding.truncated for embedding in embeddings):
        st.caption(CUT_NOTICE)
    for usage, lists in zip(usages, zip(*near, strict=True), strict=True):
        st.html(text.usage_html(usage, 40) + text.neighbourhood_html(Neighbourhood(*lists)))
