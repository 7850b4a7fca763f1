"""Choosing the two systems that are compared, and their thresholds."""

from dataclasses import replace

import streamlit as st

from anchorlens.analysis.flips import SIDES
from anchorlens.analysis.own_pairs import can_validate
from anchorlens.analysis.sides import Side, sides_of, with_threshold
from anchorlens.analysis.wording import REFERENCES
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from pages.flips.state import PICKED, PLACE, THRESHOLDS, Scored
from pages.shared import loaders, sidebar, visitor
from pages.shared.view import View

HELP = "Any two systems can be compared: two guides, two recipes or two encoders. Type to search the list."


def choose(view: View) -> dict[str, tuple[Side, Bundle]]:
    bundles, system = loaders.readable_bundles(visitor.bundles()), sidebar.current_system()
    every = {str(side): side for name, bundle in bundles.items() for side in sides_of(name, bundle)}
    chosen = {}
    for name in SIDES:
        default = Side(st.session_state.bundle, name, system.guide, system.recipe, system.alpha)
        titles = {"": "As in the sidebar"} | {key: side.title for key, side in every.items()}
        key = view.select(st.selectbox, name.title(), name, titles, format_func=titles.__getitem__, help=HELP)
        chosen[name] = every.get(key, default)
    # Dragged thresholds and picked pairs belong to the systems that they were chosen under.
    if st.session_state.setdefault("compared", chosen) != chosen:
        st.session_state.compared = chosen
        view.set(f"{THRESHOLDS} {PICKED}")
    return {name: (side, bundles[side.bundle]) for name, side in chosen.items()}


def judge(view: View, pairs: PairSet, sides: dict[str, Scored]) -> dict[str, SpaceScores]:
    """Each side's cosines with the threshold that the visitor wants, and raw cosines if both share an encoder."""
    scores = {name: with_threshold(s.bundle, s.scores, s.side.key) for name, s in sides.items()}
    if pairs.kind != "graded":
        with st.popover("Thresholds", icon=":material/tune:"):
            scores = _fitted(view, pairs, sides, scores)
            for name, scored in scores.items():
                value = view.number(f"t_{name}", scored.threshold, -1.0, 1.0)
                title = f"Threshold {name} (fitted: {scored.threshold:.2f})"
                st.slider(title, -1.0, 1.0, step=0.01, width=380, **view.bound(f"t_{name}", value, PLACE))
                scores[name] = replace(scored, threshold=value)
            st.button(
                "Reset", disabled=not dragged(view), on_click=view.set, args=(THRESHOLDS,), icon=":material/undo:"
            )
    before, after = sides.values()
    if before.bundle is after.bundle and "raw" not in (before.side.space, after.side.space):
        scores = {"raw": with_threshold(after.bundle, after.scores, "raw")} | scores
        if view.get("fit") and can_validate(pairs):
            scores["raw"] = replace(scores["raw"], threshold=loaders.validated(pairs, after.scores, "raw").threshold)
    return scores


def dragged(view: View) -> bool:
    return any(view.numbers(name, 1) for name in THRESHOLDS.split())


def _fitted(
    view: View, pairs: PairSet, sides: dict[str, Scored], scores: dict[str, SpaceScores]
) -> dict[str, SpaceScores]:
    if pairs.fit_split:
        return scores
    st.caption(f"By default they come from {REFERENCES[sides['after'].bundle.reference]}.")
    if not can_validate(pairs):
        return scores
    if not st.toggle(
        "Fit them on these pairs, by cross-validation", **view.bound("fit", bool(view.get("fit")), THRESHOLDS)
    ):
        return scores
    found = {name: loaders.validated(pairs, s.scores, s.side.key) for name, s in sides.items()}
    st.caption(
        f"On held-out pairs, accuracy is {found['before'].accuracy:.1%} before and {found['after'].accuracy:.1%} "
        "after. Report these: the page's own figures include the pairs that fitted the thresholds."
    )
    return {name: replace(scores[name], threshold=found[name].threshold) for name in SIDES}
