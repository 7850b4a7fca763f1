"""A visitor's own pairs: uploading, seeing how they were read, and scoring."""

import pandas as pd
import streamlit as st

from anchorlens.analysis.flip_wording import label_text
from anchorlens.analysis.pair_preview import how_it_was_read
from anchorlens.bundle.reading import Bundle
from anchorlens.bundle.scores import StoredScores
from anchorlens.datasets.pairfiles.reading import Problem
from anchorlens.figures.escape import for_html, for_markdown
from anchorlens.workspace import scoring as jobs
from anchorlens.workspace.uploads import Upload, keep_upload
from pages.flips.state import OF_THE_PAIRS
from pages.shared import loaders, model, text, visitor
from pages.shared.view import View

PREVIEWED = 3
EXAMPLE = """sentence1,sentence2,label
The [play] opens tonight.,What a [play] at first base!,different
She sat on the [bank].,Reeds line both [banks].,same"""


def ask_for_file(view: View) -> None:
    allowed, (left, right) = visitor.allowance(), st.columns(2, gap="large")
    files = left.file_uploader(
        "A file of pairs",
        accept_multiple_files=True,
        max_upload_size=allowed.file.size // 10**6,
        help="For WiC's and MCL-WiC's own formats, choose the data file and its gold file together.",
    )
    left.caption(f"CSV, TSV, xlsx or JSON Lines, up to {allowed.file.rows:,} rows. A copy is kept until you remove it.")
    right.code(EXAMPLE, language=None, wrap_lines=True)
    right.caption(
        "In place of brackets, give a `word` column or the offsets `start1`, `end1`, `start2` and `end2`. "
        "A label is same or different, a rating, or left out."
    )
    if files:
        with left, text.problems_shown(), st.spinner("Reading…"):
            visitor.check_room(sum(file.size for file in files))
            upload = keep_upload(visitor.desk(), {file.name: file.getvalue() for file in files}, allowed)
            view.set(OF_THE_PAIRS, pairs=upload.name)
            st.rerun()


def describe(upload: Upload, view: View, bundle: Bundle) -> None:
    file = loaders.pair_file(upload)
    count = f"{len(file.places):,} of {len(file.grid.rows):,} rows were read as pairs"
    icon = ":material/warning:" if file.problems or file.doubts else ":material/check:"
    with st.expander(count, expanded=not upload.scores_path(bundle).exists(), icon=icon):
        left, right = st.columns([2, 3], gap="large")
        left.html("".join(f'<p class="al-usage">{for_html(line)}</p>' for line in how_it_was_read(file)))
        for pair in file.pairs.pairs[:PREVIEWED]:
            about = f"<small>Line {pair.line}, {label_text(pair.label)}</small>"
            right.html(about + text.usage_html(pair.first) + text.usage_html(pair.second))
        _listed("These rows cannot be read, and are not scored", file.problems)
        _listed("These rows are scored, but look wrong", file.doubts)
        if left.button("Remove this file", icon=":material/delete:", help="Tags and notes on its pairs are kept."):
            jobs.discard(upload)
            view.set(OF_THE_PAIRS, pairs="upload")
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
