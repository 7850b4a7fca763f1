"""Map: where the anchors lie before, after and in the guide's space."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.maps import Focus, maps_of, opening_word, usage_focus, word_focus, word_table
from anchorlens.analysis.neighbours import find_anchor, nearest_in_guide
from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE, guide_title
from anchorlens.bundle.reading import MAP_ALPHA, MAP_NEIGHBOURS, Anchors, Maps
from anchorlens.figures.escape import for_markdown
from anchorlens.figures.map import COLOURINGS, map_figure
from anchorlens.figures.style import selected_rows
from anchorlens.text.usage import as_usage
from pages.shared import charts, model, sidebar, text

SIZES = (2_000, 5_000, 10_000)
TOOLS = {"displayModeBar": True, "modeBarButtonsToRemove": ["zoom2d", "select2d", "autoScale2d"]}


def route() -> StreamlitPage:
    return st.Page(page, title="Map", icon=":material/scatter_plot:", url_path="map")


def page() -> None:
    st.title("Where do the anchors move?", anchor=False)
    st.caption(
        "Each point is a word's anchor. Press Play to move from before, to after, to the guide's own space. "
        "Click a word, or take the lasso from the toolbar."
    )
    system = sidebar.current_system()
    anchors, maps = system.bundle.anchors, maps_of(system)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "Find a word, or place a usage",
            key="word",
            type="search",
            placeholder=f"{opening_word(anchors)}, or: a Broadway [play]",
            help="A word shows its anchor. A sentence with a word in brackets is placed among its nearest anchors.",
            bind="query-params",
            persist_state="session",
        )
        colouring = st.segmented_control(
            "Colour by",
            COLOURINGS,
            default=COLOURINGS[0],
            required=True,
            key="colour",
            help=f"Neighbourhood change is the share of a word's {MAP_NEIGHBOURS} nearest anchors that are new after.",
            persist_state="session",
        )
        sizes = sorted({min(size, len(anchors.words)) for size in SIZES})
        count = st.selectbox("Words drawn", sizes, len(sizes) // 2, "{:,}".format, width=110)
        zoom = st.toggle(
            "Zoom in",
            key="zoom",
            help="Frame the chosen word's neighbours, and name them.",
            persist_state="session",
        )

    found = None
    with text.problems_shown():
        found = _focus(system, maps, typed or "")
    focus = found or word_focus(system, maps, opening_word(anchors))
    left, right = st.columns([7, 3], gap="medium")
    charts.show(
        map_figure(anchors, maps, focus, count, colouring, zoom),
        "map",
        "UMAP map of the anchors",
        left,
        tools=TOOLS,
        key="map",
        on_select=lambda: _selected(anchors),
    )
    left.caption(
        f"Maps and colours are for alpha {MAP_ALPHA}. UMAP keeps neighbourhoods, not distances, and some movement "
        "is only the layout's. Words that the guide lacks vanish in its view."
    )
    with right:
        _neighbours(system, focus)
    _lassoed(anchors, maps)


def _focus(system: System, maps: Maps, typed: str) -> Focus | None:
    text.check_length(typed, "The text")
    if not typed.strip():
        return None
    if "[" not in typed and len(typed.split()) == 1:
        return word_focus(system, maps, find_anchor(system.bundle.anchors, typed))
    usage = as_usage(typed)
    if not model.can_encode(system, [usage]):
        return None
    (embedding,) = system.encode([usage])
    if embedding.truncated:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")
    return usage_focus(system, maps, usage, embedding.vector)


def _neighbours(system: System, focus: Focus) -> None:
    near = focus.near
    st.subheader(
        "Neighbours" if focus.usage else f"Neighbours of “{for_markdown(focus.label)}”",
        anchor=False,
        help="By cosine in the full space, at the sidebar's alpha. They are never read from the picture.",
    )
    changes = text.chip_row("Gained", near.gained, near.gained, "gained") + text.chip_row(
        "Lost", near.lost, near.lost, "lost"
    )
    lists = text.neighbourhood_html(near)
    if focus.usage:
        changes = text.usage_html(focus.usage) + changes
    else:
        lists += text.chip_row(guide_title(system.guide), nearest_in_guide(system, focus.label, MAP_NEIGHBOURS))
    st.container(key="changes").html(changes)
    st.container(border=True).html(lists)


def _selected(anchors: Anchors) -> None:
    """A click chooses a word, and a lasso or box fills the table."""
    selection = st.session_state.map.selection
    words = [anchors.words[row] for row in selected_rows(selection.points) if row < len(anchors.words)]
    if selection.lasso or selection.box or not words:
        st.session_state.lassoed = words
    else:
        st.session_state.word = words[-1]


def _lassoed(anchors: Anchors, maps: Maps) -> None:
    rows = [anchors.rows[word] for word in st.session_state.get("lassoed", []) if word in anchors.rows]
    table = word_table(anchors, maps, rows or range(len(anchors.words)))
    st.subheader(f"Lassoed words ({len(table):,})" if rows else "Words whose neighbours changed most", anchor=False)
    share = st.column_config.ProgressColumn(
        format="percent",
        min_value=0,
        max_value=1,
        help=f"How many of the {MAP_NEIGHBOURS} nearest anchors are new after the transform.",
    )
    st.dataframe(
        table if rows else table.head(100),
        hide_index=True,
        height=280,
        column_config={"New neighbours": share},
        alt="Words and their counts",
    )
