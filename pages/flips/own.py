"""A visitor's own pairs: seeing how they were read, and scoring them."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import PairScores
from anchorlens.datasets.columns import Roles
from anchorlens.datasets.pair_files import ColumnsError, PairFile
from anchorlens.datasets.pairs import PairSet
from anchorlens.errors import AnchorlensError
from anchorlens.io.source import Problem
from anchorlens.io.table import Table
from anchorlens.present import markup
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.present.preview import PREVIEWED, how_it_was_read, pair_caption, rows_read
from anchorlens.workspace import scoring as jobs
from anchorlens.workspace.uploads import REMEMBERED_FILES, Upload
from pages.flips import own_columns, uploading
from pages.flips.state import OF_THE_PAIRS
from pages.flips.widgets import Slot, failure_shown, remove_button
from pages.shared import model, visitor
from pages.shared.view import View

MAX_PLAIN_ROWS = 10  # more problems than this go in a table that scrolls


def read(upload: Upload, view: View, bundle: Bundle) -> PairFile | None:
    """The file in the bundle's language, with how it was understood. If it cannot be read, the ways to mend it."""
    try:
        with st.spinner("Reading the file…"):
            file = upload.read(bundle.language, visitor.allowance().file)
    except AnchorlensError as error:
        _offer_repair(upload, error, view, bundle)
        return None
    _describe(upload, file, view, bundle)
    return file


def _describe(upload: Upload, file: PairFile, view: View, bundle: Bundle) -> None:
    icon = ":material/warning:" if file.problems or file.doubts else ":material/check:"
    is_scored = view.get("sweep") or _stored_scores(upload, bundle, file.pairs)
    is_open = not is_scored or bool(view.get("correct"))
    with st.expander(rows_read(file), expanded=is_open, icon=icon):
        if file.warning:
            st.warning(for_markdown(file.warning), icon=":material/warning:")
        left, right = st.columns([2, 3], gap="large")
        left.html("".join(f'<p class="al-usage">{for_html(line)}</p>' for line in how_it_was_read(file)))
        previews = []
        for pair in file.pairs.pairs[:PREVIEWED]:
            previews += [
                f"<small>{pair_caption(pair)}</small>",
                markup.usage_html(pair.first),
                markup.usage_html(pair.second),
            ]
        right.html("".join(previews))
        with left.container(horizontal=True, vertical_alignment="center"):
            is_correcting = view.toggle(st.toggle, "Correct the columns", "correct")
            _remove_button(upload, view)
        if is_correcting:
            _correct(upload, file.table, file.roles, view, bundle)
        _listed("These rows cannot be read, and are not scored", file.problems)
        _listed("These rows are scored, but look wrong", file.row_doubts)


def _offer_repair(upload: Upload, error: AnchorlensError, view: View, bundle: Bundle) -> None:
    st.warning(for_markdown(str(error)), icon=":material/error:")
    _remove_button(upload, view)
    if isinstance(error, ColumnsError):
        _correct(upload, error.table, None, view, bundle)
    else:
        uploading.ask_for_file(view, bundle.language)


def _remove_button(upload: Upload, view: View) -> None:
    def remove() -> None:
        jobs.discard(upload)
        view.set(OF_THE_PAIRS, pairs=uploading.UPLOAD)

    remove_button("Remove this file", "Its scores and predictions go too. Tags and notes on its pairs stay.", remove)


def _correct(upload: Upload, table: Table, roles: Roles | None, view: View, bundle: Bundle) -> None:
    slot = Slot.named(f"columns of {upload.name}")
    limits = visitor.allowance().file

    def correct(columns: dict[str, str]) -> None:
        with slot.attempt():
            upload.correct(dict(upload.columns) | columns, bundle.language, limits)
            if job := jobs.job_for(upload, bundle):
                job.cancel()
            view.set(OF_THE_PAIRS)

    own_columns.ask(table, roles, f"{upload.name} {upload.columns}", correct)
    slot.show_refusal()


def _listed(title: str, problems: list[Problem]) -> None:
    if problems:
        st.markdown(f"**{title}** ({len(problems):,})")
        table = pd.DataFrame(problems, columns=["Line", "Cause"])
        if len(problems) <= MAX_PLAIN_ROWS:
            st.table(table.assign(Cause=table.Cause.map(for_markdown)), hide_index=True, border="horizontal")
        else:
            st.dataframe(table, hide_index=True, height=250, alt=title)


def _stored_scores(upload: Upload, bundle: Bundle, pairs: PairSet) -> PairScores | None:
    """Only if they are for these very pairs, which corrected columns may have changed."""
    path = upload.scores_path(bundle)
    stored = _loaded_scores(upload, bundle, path.stat().st_mtime_ns) if path.exists() else None
    return stored if stored and stored.digest == pairs.digest else None


@lru_cache(maxsize=REMEMBERED_FILES)
def _loaded_scores(upload: Upload, bundle: Bundle, modified_at: int) -> PairScores | None:
    return upload.scores(bundle)


def scores(upload: Upload, bundle: Bundle, pairs: PairSet) -> PairScores | None:
    """The scores or, until there are any, the way to get them."""
    job = jobs.job_for(upload, bundle)
    if job and job.running:
        _progress(job, bundle.fingerprint)
    elif found := _stored_scores(upload, bundle, pairs):
        return found
    elif not model.is_allowed(bundle):
        st.info(model.NOT_ALLOWED, icon=":material/lock:")
    else:
        if job and job.failure:
            st.warning(for_markdown(job.failure), icon=":material/error:")
        _score_button(upload, bundle, pairs)
    return None


def _score_button(upload: Upload, bundle: Bundle, pairs: PairSet) -> None:
    def start() -> None:
        with failure_shown():
            jobs.start_scoring(upload, bundle, pairs)

    title = f"Score {len(pairs.pairs):,} pairs with {for_markdown(bundle.name)}"
    st.button(title, key=f"score {bundle.fingerprint}", type="primary", icon=":material/play_arrow:", on_click=start)


@st.fragment(run_every=0.7)
def _progress(job: jobs.ScoringJob, key: str) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        said = f"Scored {job.done:,} of {job.total:,} pairs" if job.model.ready else f"{job.model.stage}…"
        st.progress(job.done / job.total, said)
        st.button("Cancel", key=f"cancel {key}", on_click=job.cancel)
