"""Choosing the pairs to study: a benchmark, the starter pairs, or an upload."""

from dataclasses import dataclass

import streamlit as st

from anchorlens.benchmarks.table import PAIR_DATASETS
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_pairs
from anchorlens.datasets.wic import WIC_FILE, accept_upload
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_markdown
from anchorlens.workspace.uploads import Upload, kept_uploads
from pages.flips import own
from pages.flips.state import OF_THE_PAIRS
from pages.shared import loaders, text, visitor
from pages.shared.view import View

TITLES = {name: dataset.title for name, dataset in PAIR_DATASETS.items()} | {"starter": "Starter pairs"}
STARTER_NOTE = (
    "Starter pairs, not WiC: written for Anchorlens and model-labelled. They are much easier than WiC, "
    "and the thresholds are fitted on these same pairs."
)


@dataclass(frozen=True)
class Dataset:
    title: str
    pairs: PairSet
    upload: Upload | None = None

    def scores(self, bundle: Bundle) -> StoredScores | None:
        """For an upload that is not scored yet, this offers to score it."""
        if self.upload:
            return own.scores(self.upload, bundle)
        stored = bundle.scores(self.pairs.name)
        if stored is None or stored.digest != self.pairs.digest:
            advice = _how_to_score(bundle, self.pairs.name)
            raise AnchorlensError(f"{bundle.name} has no cosines for these pairs. {advice}")
        return stored


def _how_to_score(bundle: Bundle, name: str) -> str:
    if name == "starter":
        return "Fit it again."
    command = "anchorlens evaluate --bundle FOLDER --save"
    if bundle.is_shipped:
        return f"To score it, run this on a copy: {command}"
    return f"To score it, run: {command}"


def choose(view: View) -> str:
    """Draw the choice of pairs, and return its name."""
    titles = TITLES | {name: upload.title for name, upload in kept_uploads(visitor.workspace()).items()}
    titles["upload"] = "Upload your own…"
    return view.select(st.selectbox, "Pairs", "pairs", titles, OF_THE_PAIRS, format_func=titles.get, width=190)


def load(name: str, view: View, bundle: Bundle) -> Dataset | None:
    """The chosen pairs or, where a benchmark cannot be had, the starter pairs under their own name."""
    if view.get("pairs") not in ("", name):
        st.info("This link is to a file that is not kept here. Upload it to see the view.", icon=":material/link_off:")
    if name == "upload":
        own.ask_for_file(view)
        return None
    if upload := kept_uploads(visitor.workspace()).get(name):
        own.describe(upload, view, bundle)
        return Dataset(upload.title, loaders.pair_file(upload).pairs, upload)
    if name != "starter" and (pairs := _load_benchmark(name, bundle)):
        caption = f"{TITLES[name]} ({PAIR_DATASETS[name].credit})."
        if pairs.fit_split:
            caption += " Thresholds are fitted on the train split."
        st.caption(caption)
        return Dataset(TITLES[name], pairs)
    st.caption(STARTER_NOTE)
    return Dataset(TITLES["starter"], starter_pairs())


def _load_benchmark(name: str, bundle: Bundle) -> PairSet | None:
    if bundle.scores(name) is None:
        st.info(
            f"This bundle has not been scored on {TITLES[name]}, so the starter pairs are shown. "
            f"{_how_to_score(bundle, name)}",
            icon=":material/info:",
        )
        return None
    loaded = loaders.dataset(name)
    if isinstance(loaded, PairSet):
        return loaded
    _show_unavailable(name, reason=loaded)
    return None


def _show_unavailable(name: str, reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"{TITLES[name]} is not available, so the starter pairs are shown. {for_markdown(reason)}",
            icon=":material/cloud_off:",
        )
        if name == "wic":
            _ask_for_wic()
        st.button("Try again", icon=":material/refresh:", on_click=loaders.forget_datasets)


def _ask_for_wic() -> None:
    with st.popover("Upload WiC", icon=":material/upload:"):
        st.markdown(f"Get [WiC_dataset.zip]({WIC_FILE.urls[0]}) on any machine, and drop it here.")
        if upload := st.file_uploader("WiC's zip", type="zip", label_visibility="collapsed", max_upload_size=5):
            with text.problems_shown():
                st.session_state.uploaded_wic = accept_upload(upload.getvalue())
                loaders.forget_datasets()
                st.rerun()
