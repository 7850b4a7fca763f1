"""A visitor's own pairs: uploading, seeing how they were read, and scoring."""

import pandas as pd
import streamlit as st

from anchorlens.analysis.pair_preview import PREVIEWED, how_it_was_read, pair_caption, rows_read
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.datasets.pairfiles.grid import Grid
from anchorlens.datasets.pairfiles.reading import ColumnsError, Files
from anchorlens.datasets.pairfiles.roles import Roles
from anchorlens.datasets.pairfiles.rows import Problem
from anchorlens.errors import AnchorlensError
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.workspace import scoring as jobs
from anchorlens.workspace.uploads import Upload, keep_upload
from pages.flips import own_columns
from pages.flips.state import OF_THE_PAIRS
from pages.shared import loaders, model, text, visitor
from pages.shared.view import View

EXAMPLE = """sentence1,sentence2,label
The [play] opens tonight.,What a [play] at first base!,different
She sat on the [bank].,Reeds line both [banks].,same"""


def ask_for_file(view: View) -> None:
    allowed = visitor.allowance()
    left, right = st.columns(2, gap="large")
    uploaded = left.file_uploader(
        "A file of pairs",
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
        "and `end2`. A label is same or different, a rating, or left out."
    )
    if not uploaded:
        return
    files = {file.name: file.getvalue() for file in uploaded}
    with text.problems_shown():
        try:
            _keep(files, {}, view)
        except ColumnsError as error:
            st.warning(for_markdown(str(error)), icon=":material/error:")
            own_columns.show_first_rows(error.grid)
            columns = own_columns.ask(error.grid, roles=None, key=uploaded[0].file_id)
            if columns is not None:
                _keep(files, columns, view)


def _keep(files: Files, columns: dict[str, str], view: View) -> None:
    with st.spinner("Reading…"):
        visitor.check_room(sum(map(len, files.values())))
        upload = keep_upload(visitor.workspace(), files, visitor.allowance(), columns)
    view.set(OF_THE_PAIRS, pairs=upload.name)
    st.rerun()


def describe(upload: Upload, view: View, bundle: Bundle) -> None:
    try:
        file = loaders.pair_file(upload)
    except AnchorlensError as error:
        _offer_repair(upload, error, view, bundle)
        st.stop()
    icon = ":material/warning:" if file.problems or file.doubts else ":material/check:"
    with st.expander(rows_read(file), expanded=loaders.upload_scores(upload, bundle) is None, icon=icon):
        if file.warning:
            st.warning(for_markdown(file.warning), icon=":material/warning:")
        left, right = st.columns([2, 3], gap="large")
        left.html("".join(f'<p class="al-usage">{for_html(line)}</p>' for line in how_it_was_read(file)))
        for pair in file.pairs.pairs[:PREVIEWED]:
            caption = f"<small>{pair_caption(pair)}</small>"
            right.html(caption + text.usage_html(pair.first) + text.usage_html(pair.second))
        buttons = left.container(horizontal=True, vertical_alignment="center")
        if buttons.toggle("Correct the columns", key=f"correct {upload.name} {upload.columns}"):
            _correct(upload, file.grid, file.roles, view, bundle)
        with buttons:
            _remove_button(upload, view)
        _listed("These rows cannot be read, and are not scored", file.problems)
        _listed("These rows are scored, but look wrong", file.row_doubts)


def _offer_repair(upload: Upload, error: AnchorlensError, view: View, bundle: Bundle) -> None:
    """For a kept file that can no longer be read."""
    st.warning(for_markdown(str(error)), icon=":material/error:")
    if isinstance(error, ColumnsError):
        _correct(upload, error.grid, None, view, bundle)
    _remove_button(upload, view)


def _remove_button(upload: Upload, view: View) -> None:
    if st.button("Remove this file", icon=":material/delete:", help="Tags and notes on its pairs are kept."):
        jobs.discard(upload)
        view.set(OF_THE_PAIRS, pairs="upload")
        st.rerun()


def _correct(upload: Upload, grid: Grid, roles: Roles | None, view: View, bundle: Bundle) -> None:
    own_columns.show_first_rows(grid)
    columns = own_columns.ask(grid, roles, key=f"{upload.name} {upload.columns}")
    if columns is None:
        return
    with text.problems_shown():
        upload.correct(dict(upload.columns) | columns)
        if job := jobs.job_for(upload, bundle):
            job.cancel()
        view.set(OF_THE_PAIRS, pairs=upload.name)
        st.rerun()


def _listed(title: str, problems: list[Problem]) -> None:
    if problems:
        st.markdown(f"**{title}** ({len(problems):,})")
        table = pd.DataFrame(problems, columns=["Line", "Cause"])
        if len(problems) <= 10:
            st.table(table.assign(Cause=table.Cause.map(for_markdown)), hide_index=True, border="horizontal")
        else:
            st.dataframe(table, hide_index=True, height=250, alt=title)


def scores(upload: Upload, bundle: Bundle) -> StoredScores | None:
    job = jobs.job_for(upload, bundle)
    if job and job.running:
        _progress(job, bundle.fingerprint)
    elif found := loaders.upload_scores(upload, bundle):
        return found
    elif not model.is_allowed(bundle):
        st.info(model.NOT_ALLOWED, icon=":material/lock:")
    else:
        if job and job.failure:
            st.warning(for_markdown(job.failure), icon=":material/error:")
        pairs = loaders.pair_file(upload).pairs
        title = f"Score {len(pairs.pairs):,} pairs with {for_markdown(bundle.name)}"
        if st.button(title, key=f"score {bundle.fingerprint}", type="primary", icon=":material/play_arrow:"):
            jobs.start_scoring(upload, bundle, pairs)
            st.rerun()
    return None


@st.fragment(run_every=0.7)
def _progress(job: jobs.ScoringJob, key: str) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"Scored {job.done:,} of {job.total:,} pairs" if job.model.ready else f"{job.model.stage}…"
        st.progress(job.done / job.total, said)
        st.button("Cancel", key=f"cancel {key}", on_click=job.cancel)
