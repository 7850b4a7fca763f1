"""Each sense's share by group or over time, and the change between two groups."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

import streamlit as st

from anchorlens.present import concordance as figures
from anchorlens.present import markup
from anchorlens.present.escape import for_markdown
from anchorlens.present.style import selected_rows
from anchorlens.words.change import MIN_GROUP_USAGES
from anchorlens.words.word_study import Groups, WordStudy, senses_by_group
from anchorlens.words.wording import change_notice, small_groups_notice
from pages.shared import charts
from pages.shared.view import View
from pages.words import choices, work

MAX_UNSCROLLED = 12


def show(view: View, study: WordStudy, grouping: str, groups: Groups, names: Sequence[str], space: str) -> None:
    st.subheader(f"Senses by {for_markdown(grouping)}", anchor=False)
    counts = senses_by_group(names, groups)
    colours = figures.colours_of([name for name, _ in Counter(names).most_common()])
    if groups.are_periods and len(counts) > 1:
        _show_timeline(study, groups, names, colours)
    else:
        with st.container(height=360 if len(counts) > MAX_UNSCROLLED else "content", border=False):
            st.html(figures.shares_html(counts, colours))
    if notice := small_groups_notice(counts):
        st.info(for_markdown(notice), icon=":material/info:")

    comparable = [group for group, senses in counts.items() if senses.total() >= MIN_GROUP_USAGES]
    if len(comparable) < 2:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first, second = choices.two_groups(view, comparable)
        change = work.change(study, grouping, first, second, space)
        st.markdown(for_markdown(change_notice(first, second, change, change.p_value)), help=choices.MEASURES)


def _show_timeline(study: WordStudy, groups: Groups, names: Sequence[str], colours: Mapping[str, str]) -> None:
    shares = study.shares(names, groups)
    figure = figures.timeline_figure(groups, shares, colours)
    key = f"timeline_{study.digest}"
    charts.show(figure, "timeline", "Each sense's share over time", key=key, on_select="rerun", selection_mode="points")
    undated = groups.of_usage.count("")
    left_out = f" Usages with no date that can be read are left out: {undated:,}." if undated else ""
    st.caption(f"Click a point for its sentences. Bars are 95% intervals, where a period has ten documents.{left_out}")
    for point in selected_rows(st.session_state.get(key, {}).get("selection", {}).get("points", [])):
        for name, period in list(product(shares, groups.starts))[point : point + 1]:
            found = zip(study.usages, names, groups.of_usage, strict=True)
            usages = [usage for usage, *place in found if place == [name, period]]
            st.markdown(for_markdown(f"{name}, {period}: {len(usages):,} of {groups.of_usage.count(period):,} usages"))
            with st.container(height=240 if len(usages) > 6 else "content", border=True):
                st.html("".join(map(markup.usage_html, usages)) or "None.")
