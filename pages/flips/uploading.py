"""Taking in a visitor's file of pairs."""

from dataclasses import dataclass, field

import streamlit as st

from anchorlens.datasets.pair_files import ColumnsError, Files
from anchorlens.text.languages import Language
from anchorlens.workspace.uploads import keep_upload
from pages.flips import own_columns
from pages.flips.state import OF_THE_PAIRS
from pages.flips.widgets import Slot
from pages.shared import visitor
from pages.shared.view import View

UPLOAD = "upload"  # in the address, for the choice to upload
EXAMPLE = """sentence1,sentence2,label
The [play] opens tonight.,What a [play] at first base!,different
She sat on the [bank].,Reeds line both [banks].,same"""


@dataclass
class Refused:
    """The last files that were refused, kept in case only their columns need naming."""

    files: Files = field(default_factory=dict)


def ask_for_file(view: View, language: Language) -> None:
    """The box is emptied after every attempt, or a refused file would be read again along with the next one."""
    slot = Slot.named("pairs")
    refused = st.session_state.setdefault("refused files", Refused())
    allowed = visitor.allowance()
    workspace = visitor.workspace()

    def keep(files: Files, columns: dict[str, str]) -> None:
        with slot.attempt():
            refused.files = files
            visitor.check_room(sum(map(len, files.values())))
            upload = keep_upload(workspace, files, allowed, columns, language)
            refused.files = {}
            if view.get("pairs") != upload.name:  # a link to this very file keeps the rest of its view
                view.set(OF_THE_PAIRS, pairs=upload.name)

    left, right = st.columns(2, gap="large")
    uploaded = left.file_uploader(
        "A file of pairs",
        key=slot.key,
        accept_multiple_files=True,
        max_upload_size=allowed.file.size // 10**6,
        help="Where a dataset has two files, choose them together: a data file and its labels, "
        "or DWUG's judgments and uses.",
    )
    left.caption(
        f"CSV, TSV, xlsx, Parquet or JSON Lines, up to {allowed.file.rows:,} rows. A copy is kept until you remove it."
    )
    right.code(EXAMPLE, language=None, wrap_lines=True)
    right.caption(
        "In place of brackets, give tags such as `<b>`, a `word` column, or the offsets `start1`, `end1`, `start2` "
        "and `end2`. A label is same or different, a rating, or left out. Any other column, such as `genre`, "
        "is a slice, and one with an LLM's verdicts can be set against the model."
    )
    if uploaded:
        with st.spinner("Reading the file…"):
            keep({file.name: file.getvalue() for file in uploaded}, {})
        st.rerun()
    slot.show_refusal()
    if isinstance(slot.refusal, ColumnsError):
        files = refused.files
        table = slot.refusal.table
        own_columns.ask(table, None, f"{list(files)} {table.header}", lambda columns: keep(files, columns))
