"""Choosing the pairs to study: a benchmark, the starter pairs, or an upload."""

from dataclasses import dataclass

import streamlit as st

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import PairScores
from anchorlens.datasets.benchmarks import PAIR_DATASETS
from anchorlens.datasets.pair_files import PairFile
from anchorlens.datasets.pairs import PairSet
from anchorlens.datasets.starter import starter_pairs
from anchorlens.datasets.wic import WIC_FILE, accept_upload
from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.wording import english_pairs_notice, language_notice
from anchorlens.present.escape import for_markdown
from anchorlens.workspace.uploads import NAME_PREFIX, Upload, kept_uploads
from pages.flips import own, uploading
from pages.flips.state import OF_THE_PAIRS
from pages.flips.widgets import Slot, distinct_titles
from pages.shared import loaders, visitor
from pages.shared.view import View

TITLES = {name: dataset.title for name, dataset in PAIR_DATASETS.items()} | {"starter": "Starter pairs"}
STARTER_NOTE = "Starter pairs, not WiC: written for Anchorlens and model-labelled. They are much easier than WiC."


@dataclass(frozen=True)
class Dataset:
    """`credit` says where the pairs come from. An upload has its `file`."""

    title: str
    pairs: PairSet
    credit: str = ""
    upload: Upload | None = None
    file: PairFile | None = None

    def scores(self, bundle: Bundle) -> PairScores | None:
        """For an upload that is not scored yet, this offers to score it."""
        if self.upload:
            return own.scores(self.upload, bundle, self.pairs)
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
    """Draw the choice of pairs, and return its name. A link to a file that is not here leads to the upload."""
    titles = _titles()
    default = uploading.UPLOAD if view.get("pairs").startswith(NAME_PREFIX) else None
    return view.select(st.selectbox, "Pairs", "pairs", titles, OF_THE_PAIRS, default, format_func=titles.get, width=210)


def _titles() -> dict[str, str]:
    uploads = {name: upload.title for name, upload in kept_uploads(visitor.workspace()).items()}
    return distinct_titles(TITLES | uploads | {uploading.UPLOAD: "Upload your own…"})


def load(name: str, view: View, bundle: Bundle) -> Dataset | None:
    """The chosen pairs or, where a benchmark cannot be had, the starter pairs under their own name."""
    if view.get("pairs") not in ("", name):
        st.info("This link is to a file that is not kept here. Upload it to see the view.", icon=":material/link_off:")
    if name == uploading.UPLOAD:
        uploading.ask_for_file(view, bundle.language)
        return None
    if upload := kept_uploads(visitor.workspace()).get(name):
        return _load_upload(upload, view, bundle)
    _warn(english_pairs_notice(bundle))
    if name != "starter" and (pairs := _load_benchmark(name, bundle)):
        credit = f"The pairs are {TITLES[name]} ({PAIR_DATASETS[name].credit})."
        if pairs.fit_split:
            credit += " Thresholds are fitted on the train split."
        return Dataset(TITLES[name], pairs, credit)
    return Dataset(TITLES["starter"], starter_pairs(), STARTER_NOTE)


def _load_upload(upload: Upload, view: View, bundle: Bundle) -> Dataset | None:
    file = own.read(upload, view, bundle)
    if file is None:
        return None
    _warn(language_notice(bundle, [pair.first for pair in file.pairs.pairs]))
    return Dataset(_titles().get(upload.name, upload.title), file.pairs, upload=upload, file=file)


def _warn(notice: str | None) -> None:
    if notice:
        st.warning(for_markdown(notice), icon=":material/translate:")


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
        slot = Slot.named("WiC")
        upload = st.file_uploader("WiC's zip", "zip", key=slot.key, label_visibility="collapsed", max_upload_size=5)
        if upload:
            with slot.attempt():
                st.session_state.uploaded_wic = accept_upload(upload.getvalue())
                loaders.forget_datasets()
            st.rerun()
        slot.show_refusal()
