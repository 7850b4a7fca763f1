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
STARTER = (
    "Starter pairs, not WiC: written for Anchorlens and model-labelled. They are much easier than WiC, "
    "and the thresholds are fitted on these same pairs."
)


@dataclass(frozen=True)
class Source:
    title: str
    pairs: PairSet
    upload: Upload | None = None

    def scores(self, bundle: Bundle) -> StoredScores | None:
        """For an upload that is not scored yet, this offers to score it."""
        if self.upload:
            return own.scores(self.upload, bundle)
        found = bundle.scores(self.pairs.name)
        if found is None or found.digest != self.pairs.digest:
            raise AnchorlensError(
                f"{bundle.name} has no cosines for these pairs. {_how_to_score(bundle, self.pairs.name)}"
            )
        return found


def _how_to_score(bundle: Bundle, name: str) -> str:
    if name == "starter":
        return "Fit it again."
    return f"To score it, run{' this on a copy' * bundle.is_shipped}: anchorlens evaluate --bundle FOLDER --save"


def choose(view: View) -> str:
    """Draw the choice of pairs, and return its name."""
    titles = TITLES | {name: upload.title for name, upload in kept_uploads(visitor.desk()).items()}
    titles["upload"] = "Upload your own…"
    return view.select(st.selectbox, "Pairs", "pairs", titles, OF_THE_PAIRS, format_func=titles.__getitem__, width=190)


def load(name: str, view: View, bundle: Bundle) -> Source | None:
    """The chosen pairs or, where a benchmark cannot be had, the starter pairs under their own name."""
    if view.get("pairs") not in ("", name):
        st.info("This link is to a file that is not kept here. Upload it to see the view.", icon=":material/link_off:")
    if name == "upload":
        own.ask_for_file(view)
        return None
    if upload := kept_uploads(visitor.desk()).get(name):
        own.describe(upload, view, bundle)
        return Source(upload.title, loaders.pair_file(upload).pairs, upload)
    if name != "starter" and (pairs := _benchmark(name, bundle)):
        fitted = " Thresholds are fitted on the train split." if pairs.fit_split else ""
        st.caption(f"{TITLES[name]} ({PAIR_DATASETS[name].credit}).{fitted}")
        return Source(TITLES[name], pairs)
    st.caption(STARTER)
    return Source(TITLES["starter"], starter_pairs())


def _benchmark(name: str, bundle: Bundle) -> PairSet | None:
    if bundle.scores(name) is None:
        st.info(
            f"This bundle has not been scored on {TITLES[name]}, so the starter pairs are shown. "
            f"{_how_to_score(bundle, name)}",
            icon=":material/info:",
        )
        return None
    found = loaders.dataset(name, fetch=True)
    if not isinstance(found, str):
        return found
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"{TITLES[name]} is not available, so the starter pairs are shown. {for_markdown(found)}",
            icon=":material/cloud_off:",
        )
        if name == "wic":
            _ask_for_wic()
        st.button("Try again", icon=":material/refresh:", on_click=loaders.forget_datasets)
    return None


def _ask_for_wic() -> None:
    with st.popover("Upload WiC", icon=":material/upload:"):
        st.markdown(f"Get [WiC_dataset.zip]({WIC_FILE.urls[0]}) on any machine, and drop it here.")
        if upload := st.file_uploader("WiC's zip", type="zip", label_visibility="collapsed", max_upload_size=5):
            with text.problems_shown():
                st.session_state.uploaded_wic = accept_upload(upload.getvalue())
                loaders.forget_datasets()
                st.rerun()
