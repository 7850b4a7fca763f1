"""Choosing each side's threshold: as stored, fitted by cross-validation, or dragged."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.evaluation.sides import Compared
from anchorlens.evaluation.study import missing_predictions_notice
from anchorlens.evaluation.wording import no_threshold_notice, threshold_source
from anchorlens.present.escape import for_markdown
from pages.flips.state import LIST_POSITION, THRESHOLDS
from pages.shared.view import View

MENU_WIDTH = 380
MEANING = "A pair is judged “same” when its cosine, which says how close its two vectors are, reaches the threshold."
HELD_OUT = "The figures are held-out: each pair is judged at a threshold that was fitted on other pairs."
DRAGGED = "A threshold was moved by hand, so it is not the fitted one."
TRAINING = "The thresholds were fitted on the train split, so only dev and test are held-out."


@dataclass(frozen=True)
class ChosenThresholds:
    """Each side's scores, after the raw ones if both sides share a model. `notes` say what a reader must know.

    `fit` says that the visitor asked for thresholds from these pairs.
    """

    scores: dict[str, Scores]
    notes: list[str]
    fit: bool = False


def choose(view: View, pairs: PairSet, compared: Compared) -> ChosenThresholds | None:
    """None where a side has no threshold."""
    scores = compared.scores(pairs, fit=False)
    if pairs.kind == "graded" or not compared.sides:
        return ChosenThresholds(scores, _notes(view, pairs, scores))
    if any(np.isnan(side.threshold) for side in scores.values()):
        return None
    view.in_menu("fit", *THRESHOLDS.split())
    with st.popover("Thresholds", icon=":material/tune:"):
        st.caption(MEANING, width=MENU_WIDTH)
        if compared.sides and not pairs.fit_split and scores["after"].held_out is None:
            source = threshold_source(compared.sides["after"].bundle)
            st.caption(f"By default, thresholds are fitted on {source}.", width=MENU_WIDTH)
        title = "Fit them on these pairs, by cross-validation"
        fit = compared.can_fit_instead(pairs) and view.toggle(st.toggle, title, "fit", clears=THRESHOLDS)
        scores = compared.scores(pairs, fit)
        for name in compared.sides:
            scores[name] = _ask_for_threshold(view, name, scores[name])
        st.button(
            "Reset", disabled=not _are_dragged(view), on_click=view.set, args=(THRESHOLDS,), icon=":material/undo:"
        )
    return ChosenThresholds(scores, _notes(view, pairs, scores), fit)


def show_cosines_alone(pairs: PairSet, compared: Compared) -> None:
    after = compared.sides["after"]
    st.info(for_markdown(no_threshold_notice(after.bundle, after.side.alpha)), icon=":material/info:")
    table = {
        "sentence1": [pair.first.marked for pair in pairs.pairs],
        "sentence2": [pair.second.marked for pair in pairs.pairs],
    }
    cosines = {name: side.cosines.round(3) for name, side in compared.scores(pairs, fit=False).items()}
    st.dataframe(table | cosines, hide_index=True, alt="Each pair's cosines")


def _ask_for_threshold(view: View, side: str, fitted: Scores) -> Scores:
    name = f"t_{side}"
    threshold = view.number(name, fitted.threshold, -1.0, 1.0)
    title = f"Threshold {side} (fitted: {fitted.threshold:.2f})"
    st.slider(title, -1.0, 1.0, step=0.01, width=MENU_WIDTH, **view.bound(name, threshold, clears=LIST_POSITION))
    return fitted.at(threshold) if view.numbers(name, 1) else fitted


def _are_dragged(view: View) -> bool:
    return any(view.numbers(name, 1) for name in THRESHOLDS.split())


def _notes(view: View, pairs: PairSet, scores: dict[str, Scores]) -> list[str]:
    notes = list(filter(None, [missing_predictions_notice(scores["before"].cosines)]))
    if pairs.kind == "graded":
        return notes
    if scores["before"].measure == "score":
        notes.append("The predictions' threshold is fitted by cross-validation.")
    if _are_dragged(view):
        notes.append(DRAGGED)
    elif all(side.held_out is not None for side in scores.values() if side.measure == "cosine"):
        notes.append(HELD_OUT)
    elif pairs.held_out_split and view.get("split") in ("all", pairs.fit_split):
        notes.append(TRAINING)
    return notes
