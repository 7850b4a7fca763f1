"""Uploading texts, and choosing among those that are kept."""

from collections.abc import Mapping
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from anchorlens.datasets.corpus import CorpusFile
from anchorlens.errors import AnchorlensError
from anchorlens.present.escape import for_markdown
from anchorlens.text.languages import Language
from anchorlens.workspace import texts
from pages.shared import visitor
from pages.shared.view import View, widget_value

STATE = "text uploads"
BOXES: dict[str, bool | Literal["directory"]] = {"Add files": True, "Or add a folder": "directory"}
HELP = (
    "Plain text, Word, PDF, HTML, TEI, a table with a text column, or a zip of these. Any file, subfolder or column "
    "can be a group. Only you can see what you upload."
)


class _State:
    """Each upload gets new, empty boxes, so that no file is read twice and a refused one blocks nothing."""

    def __init__(self) -> None:
        self.round = 0
        self.refusals: list[str] = []


def limits() -> texts.TextLimits:
    return texts.GUEST if visitor.is_guest() else texts.OWNER


def choose(view: View, language: Language, controls: DeltaGenerator, clears: str) -> list[CorpusFile]:
    """The files in use. With none named in the address, those are all that are kept."""
    state = st.session_state.setdefault(STATE, _State())
    kept = texts.kept_texts(visitor.workspace())
    chosen = _chosen(view, kept)
    if kept:
        with controls.popover(f"Files ({len(chosen)})", icon=":material/folder_open:", key="usages_files_menu"):
            _show_kept(view, kept, chosen, clears)
            _show_boxes(view, language, state)
    else:
        with st.container(horizontal=True):
            _show_boxes(view, language, state)
    for refusal in state.refusals[:5]:
        st.warning(for_markdown(refusal), icon=":material/error:")
    if set(view.get("files").split(".")) - {"", *kept}:
        st.info("This link names files that are not among yours. Uploads stay with whoever made them.")
    for key in chosen:
        texts.check_whole(kept[key])
    return [kept[key] for key in chosen]


def _chosen(view: View, kept: Mapping[str, CorpusFile]) -> list[str]:
    named = view.get("files").split(".")
    return [key for key in kept if key in named or named == [""]]


def _show_kept(view: View, kept: Mapping[str, CorpusFile], chosen: list[str], clears: str) -> None:
    def save(keys: list[str]) -> None:
        view.set("rank", files=".".join(keys) or ".")  # a lone dot is no file, where no value is all

    def delete() -> None:
        for key in chosen:
            texts.delete_text(kept[key])
        view.set(f"{clears} files")

    linked = view.linked("files", chosen, save)
    st.multiselect("Files in use", kept, format_func=lambda key: kept[key].name, width=420, **linked)
    with st.expander("Delete the files in use"):
        st.button("Delete them from this app", on_click=delete, disabled=not chosen, icon=":material/delete:")


def _show_boxes(view: View, language: Language, state: _State) -> None:
    size = limits().file.size // 10**6
    for label, kind in BOXES.items():
        key = f"usages_upload_{kind}_{state.round}"
        arguments = (view, language, state, key)
        st.file_uploader(
            label, accept_multiple_files=kind, key=key, on_change=_keep, args=arguments, help=HELP, max_upload_size=size
        )


def _keep(view: View, language: Language, state: _State, box: str) -> None:
    """A new file joins those in use."""
    files = widget_value(box) or []
    workspace = visitor.workspace()
    older = texts.kept_texts(workspace)
    added = []
    state.refusals = []
    for file in files:
        try:
            visitor.check_room(file.size)
            added.append(texts.keep_text(workspace, file.name, file.getvalue(), language, limits()))
        except AnchorlensError as error:
            state.refusals.append(str(error))
    state.round += 1
    if added:
        view.set("rank", files=".".join(dict.fromkeys(_chosen(view, older) + added)))
