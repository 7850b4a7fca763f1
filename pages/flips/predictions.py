"""Another system's predictions: a column of the uploaded pairs, or a file of their own."""

from functools import lru_cache

import streamlit as st

from anchorlens.bundle.scores import Scores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.predictions import Predictions, from_column, prediction_columns
from anchorlens.evaluation.thresholds import predicted_scores
from anchorlens.workspace.uploads import KeptPredictions, keep_predictions, kept_predictions
from pages.flips.source import Dataset
from pages.flips.widgets import Slot
from pages.shared import visitor
from pages.shared.view import View

COLUMN = "column:"
FILE = "file:"
ADVICE = (
    "Such as an LLM's verdicts or scores, with one line a pair, in order. They take the place of Before. "
    "A column of your own file of pairs can be chosen there too."
)

_from_column = lru_cache(maxsize=8)(from_column)
_from_file = lru_cache(maxsize=8)(KeptPredictions.read)


def titles(dataset: Dataset) -> dict[str, str]:
    """By their names in the address."""
    offered = {COLUMN + name: f"Predictions in the column {name}" for name in prediction_columns(dataset.pairs)}
    return offered | {key: f"Predictions in {kept.title}" for key, kept in _kept(dataset).items()}


def _kept(dataset: Dataset) -> dict[str, KeptPredictions]:
    return {FILE + kept.name: kept for kept in kept_predictions(visitor.workspace(), dataset.pairs.name)}


def read(dataset: Dataset, key: str) -> Predictions:
    """Predictions that cannot be judged are refused here, before the pairs are scored."""
    if key.startswith(COLUMN):
        predictions = _from_column(dataset.pairs, key.removeprefix(COLUMN))
    else:
        predictions = _from_file(_kept(dataset)[key], dataset.pairs, dataset.file)
    scores(dataset.pairs, predictions)
    return predictions


@lru_cache(maxsize=8)
def scores(pairs: PairSet, predictions: Predictions) -> Scores:
    return predicted_scores(pairs, predictions)


def ask_for_file(view: View, dataset: Dataset, chosen: str) -> None:
    if kept := _kept(dataset).get(chosen):

        def remove() -> None:
            kept.remove()
            view.set("before")

        with st.expander("Remove these predictions"):
            st.button("Remove for good", icon=":material/delete:", on_click=remove)

    allowed = visitor.allowance()
    slot = Slot.named(f"predictions for {dataset.pairs.name}")
    size = allowed.file.size // 10**6
    file = st.file_uploader("Another system's predictions", key=slot.key, max_upload_size=size, width=420)
    st.caption(ADVICE, width=420)
    if file:
        with slot.attempt():
            visitor.check_room(2 * file.size)
            added = keep_predictions(
                visitor.workspace(), file.name, file.getvalue(), dataset.pairs, dataset.file, allowed
            )
            view.set(before=FILE + added.name)
        st.rerun()
    with st.container(width=420):
        slot.show_refusal()
