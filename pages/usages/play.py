"""The tab that sets the one static vector of "play" beside two of its usages."""

import streamlit as st

from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import static_title
from anchorlens.present import markup
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.teaching.usages import (
    SPORTS_PLAY,
    THEATRE_PLAY,
    EncodedUsages,
    NearUsage,
    encode_starter_usages,
    nearest_usages,
)
from anchorlens.words.neighbours import nearest_in_guide
from pages.shared.view import View
from pages.words.source import STARTER_NOTE


def show(view: View, system: System) -> None:
    plays = encode_starter_usages(system, "play")
    st.markdown(
        f"{for_markdown(static_title(system))} has one vector for *play*, and so one list of neighbours for "
        "all its senses."
    )
    st.html(markup.chip_row("Static", nearest_in_guide(system, "play", 10)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "The model gives each usage its own. These are the nearest among all the starter usages:", width="content"
        )
        space = view.select(st.segmented_control, "Space", "space", SIDES, required=True, label_visibility="collapsed")
    for index, column in zip((SPORTS_PLAY, THEATRE_PLAY), st.columns(2), strict=True):
        with column.container(border=True, gap="xsmall"):
            _show_nearest(system, plays, index, space)
    st.caption(STARTER_NOTE)


def _show_nearest(system: System, plays: EncodedUsages, index: int, space: str) -> None:
    usage = plays.usages[index]
    sense = plays.senses[index]
    nearest = nearest_usages(system, usage, space, 4)
    st.html(f"<b>{sense.capitalize()}</b>{markup.usage_html(usage)}")
    st.html("".join(_near_usage_html(near) for near in nearest))
    others = plays.senses.count(sense) - 1
    matching = sum(near.sense == sense for near in nearest[:others])
    st.caption(f"{matching} of the nearest {others} are this sense's {others} other usages.")


def _near_usage_html(near: NearUsage) -> str:
    return (
        f'<div class="al-near"><small>{near.cosine:.2f}</small>{markup.usage_html(near.usage)}'
        f"<small>{for_html(near.sense)}</small></div>"
    )
