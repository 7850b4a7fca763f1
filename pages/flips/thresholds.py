"""Choosing each side's threshold: as stored, fitted by cross-validation, or dragged."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import streamlit as st

from anchorlens.analysis.sides import LoadedSide
from anchorlens.analysis.study import missing_predictions_notice
from anchorlens.analysis.thresholds import SideScores, can_validate
from anchorlens.analysis.wording import no_threshold_notice, threshold_source
from anchorlens.datasets.pairs import PairSet
from anchorlens.figures.escape import for_markdown
from pages.flips import predictions
from pages.flips.state import LIST_POSITION, THRESHOLDS
from pages.flips.systems import Compared
from pages.shared.view import View

MENU_WIDTH = 380
MEANING = "A pair is judged “same” when its cosine, which says how close its two vectors are, reaches the threshold."
HELD_OUT = "The figures are held-out: each pair is judged at a threshold that was fitted on other pairs."
DRAGGED = "A threshold was moved by hand, so it is not the fitted one."
TRAINING = "The thresholds were fitted on the train split, so only dev and test are held-out."

_loaded_scores = lru_cache(maxsize=16)(LoadedSide.scores)


@dataclass(frozen=True)
class Judged:
    """Each side's scores, after the raw ones if both sides share a model. `notes` say what a reader must know.

    `fit` says that the visitor asked for thresholds from these pairs.
    """

    scores: dict[str, SideScores]
    notes: list[str]
    fit: bool = False


def choose(view: View, pairs: PairSet, compared: Compared) -> Judged | None:
    """None where a side has no threshold."""
    scores = _scores(pairs, compared, fit=False)
    if pairs.kind == "graded":
        return Judged(scores, _notes(view, pairs, compared, {}))
    if any(np.isnan(side.threshold) for side in scores.values()):
        return None
    view.in_menu("fit", *THRESHOLDS.split())
    with st.popover("Thresholds", icon=":material/tune:"):
        st.caption(MEANING, width=MENU_WIDTH)
        fit = _ask_to_fit(view, pairs, compared.sides["after"], scores["after"])
        if fit:
            scores = _scores(pairs, compared, fit)
        for name in compared.sides:
            scores[name] = _ask_for_threshold(view, name, scores[name])
        st.button(
            "Reset", disabled=not _are_dragged(view), on_click=view.set, args=(THRESHOLDS,), icon=":material/undo:"
        )
    return Judged(scores, _notes(view, pairs, compared, scores), fit)


def show_cosines_alone(pairs: PairSet, compared: Compared) -> None:
    after = compared.sides["after"]
    st.info(for_markdown(no_threshold_notice(after.bundle, after.side.alpha)), icon=":material/info:")
    table = {
        "sentence1": [pair.first.marked for pair in pairs.pairs],
        "sentence2": [pair.second.marked for pair in pairs.pairs],
    }
    cosines = {name: side.cosines.round(3) for name, side in _scores(pairs, compared, fit=False).items()}
    st.dataframe(table | cosines, hide_index=True, alt="Each pair's cosines")


def _scores(pairs: PairSet, compared: Compared, fit: bool) -> dict[str, SideScores]:
    scores = {}
    if compared.predictions:
        scores["before"] = predictions.scores(pairs, compared.predictions)
    elif _has_raw_baseline(compared.sides["before"], compared.sides["after"]):
        scores["raw"] = _loaded_scores(compared.sides["after"], pairs, fit, "raw")
    for name, loaded in compared.sides.items():
        scores[name] = _loaded_scores(loaded, pairs, fit)
    return scores


def _has_raw_baseline(before: LoadedSide, after: LoadedSide) -> bool:
    return before.bundle is after.bundle and "raw" not in (before.side.space, after.side.space)


def _ask_to_fit(view: View, pairs: PairSet, loaded: LoadedSide, scores: SideScores) -> bool:
    if pairs.fit_split or scores.held_out is not None:
        return False
    st.caption(f"By default, thresholds are fitted on {threshold_source(loaded.bundle)}.", width=MENU_WIDTH)
    if not can_validate(pairs):
        return False
    return view.toggle(st.toggle, "Fit them on these pairs, by cross-validation", "fit", clears=THRESHOLDS)


def _ask_for_threshold(view: View, side: str, fitted: SideScores) -> SideScores:
    name = f"t_{side}"
    threshold = view.number(name, fitted.threshold, -1.0, 1.0)
    title = f"Threshold {side} (fitted: {fitted.threshold:.2f})"
    st.slider(title, -1.0, 1.0, step=0.01, width=MENU_WIDTH, **view.bound(name, threshold, clears=LIST_POSITION))
    return fitted.at(threshold) if view.numbers(name, 1) else fitted


def _are_dragged(view: View) -> bool:
    return any(view.numbers(name, 1) for name in THRESHOLDS.split())


def _notes(view: View, pairs: PairSet, compared: Compared, scores: dict[str, SideScores]) -> list[str]:
    notes = []
    if compared.predictions:
        notes.append(missing_predictions_notice(pairs, compared.predictions))
    if not scores:
        return [note for note in notes if note]
    if compared.predictions and not compared.predictions.are_verdicts:
        notes.append("The predictions' threshold is fitted by cross-validation.")
    if _are_dragged(view):
        notes.append(DRAGGED)
    elif all(scores[name].held_out is not None for name in compared.sides):
        notes.append(HELD_OUT)
    elif pairs.held_out_split and view.get("split") in ("all", pairs.fit_split):
        notes.append(TRAINING)
    return [note for note in notes if note]
