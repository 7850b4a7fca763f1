"""Choosing each side's threshold: as stored, fitted by cross-validation, or dragged."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from anchorlens.analysis.own_pairs import can_validate
from anchorlens.analysis.sides import LoadedSide
from anchorlens.analysis.wording import REFERENCES
from anchorlens.bundle.scores import SpaceScores
from anchorlens.datasets.pairs import PairSet
from pages.flips.state import LIST_POSITION, THRESHOLDS
from pages.shared import loaders
from pages.shared.view import View


def choose(view: View, pairs: PairSet, sides: Mapping[str, LoadedSide]) -> dict[str, SpaceScores]:
    """Each side's cosines with the threshold that the visitor wants, and raw cosines if both share an encoder."""
    scores = {}
    if _has_raw_baseline(sides["before"], sides["after"]):
        scores["raw"] = _raw_scores(view, pairs, sides["after"])
    for name, loaded in sides.items():
        scores[name] = loaded.scores()
    if pairs.kind == "graded":
        return scores

    with st.popover("Thresholds", icon=":material/tune:"):
        fitted = {name: scores[name].threshold for name in sides}
        if not pairs.fit_split:
            st.caption(f"By default they come from {REFERENCES[sides['after'].bundle.reference]}.")
            if can_validate(pairs) and _ask_to_fit(view):
                fitted = _cross_validate(pairs, sides)
        for name in sides:
            scores[name] = replace(scores[name], threshold=_ask_for_threshold(view, name, fitted[name]))
        st.button(
            "Reset", disabled=not are_dragged(view), on_click=view.set, args=(THRESHOLDS,), icon=":material/undo:"
        )
    return scores


def are_dragged(view: View) -> bool:
    return any(view.numbers(name, 1) for name in THRESHOLDS.split())


def _has_raw_baseline(before: LoadedSide, after: LoadedSide) -> bool:
    return before.bundle is after.bundle and "raw" not in (before.side.space, after.side.space)


def _raw_scores(view: View, pairs: PairSet, loaded: LoadedSide) -> SpaceScores:
    scores = loaded.scores("raw")
    if view.get("fit") and can_validate(pairs):
        return replace(scores, threshold=loaders.validated(pairs, loaded.stored, "raw").threshold)
    return scores


def _ask_to_fit(view: View) -> bool:
    fit = bool(view.get("fit"))
    return st.toggle("Fit them on these pairs, by cross-validation", **view.bound("fit", fit, clears=THRESHOLDS))


def _cross_validate(pairs: PairSet, sides: Mapping[str, LoadedSide]) -> dict[str, float]:
    """Show the held-out accuracies, and return each side's threshold."""
    results = {name: loaders.validated(pairs, loaded.stored, loaded.side.key) for name, loaded in sides.items()}
    st.caption(
        f"On held-out pairs, accuracy is {results['before'].accuracy:.1%} before and {results['after'].accuracy:.1%} "
        "after. Report these: the page's own figures include the pairs that fitted the thresholds."
    )
    return {name: result.threshold for name, result in results.items()}


def _ask_for_threshold(view: View, side: str, fitted: float) -> float:
    threshold = view.number(f"t_{side}", fitted, -1.0, 1.0)
    title = f"Threshold {side} (fitted: {fitted:.2f})"
    st.slider(title, -1.0, 1.0, step=0.01, width=380, **view.bound(f"t_{side}", threshold, clears=LIST_POSITION))
    return threshold
