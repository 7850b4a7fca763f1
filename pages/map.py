"""Map: where the anchors lie before, after and in the guide's space."""

from dataclasses import dataclass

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
TABLE_ROWS = 100
TOOLS = {"displayModeBar": True, "modeBarButtonsToRemove": ["zoom2d", "select2d", "autoScale2d"]}


@dataclass(frozen=True)
class Settings:
    typed: str
    colouring: str
    count: int
    zoom: bool


def route() -> StreamlitPage:
    return st.Page(page, title="Map", icon=":material/scatter_plot:", url_path="map")


def page() -> None:
    st.title("Where do the anchors move?", anchor=False)
    st.caption(
        "Each point is a word's anchor. Press Play to move from before, to after, to the guide's own space. "
        "Click a word, or take the lasso from the toolbar."
    )
    system = sidebar.current_system()
    anchors = system.bundle.anchors
    maps = maps_of(system)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = _ask_for_settings(anchors)

    typed_focus = None
    with text.problems_shown():
        typed_focus = _focus_on(system, maps, settings.typed)
    focus = typed_focus or word_focus(system, maps, opening_word(anchors))

    left, right = st.columns([7, 3], gap="medium")
    figure = map_figure(anchors, maps, focus, settings.count, settings.colouring, settings.zoom)
    charts.show(
        figure, "map", "UMAP map of the anchors", left, tools=TOOLS, key="map", on_select=lambda: _on_select(anchors)
    )
    left.caption(
        f"Maps and colours are for alpha {MAP_ALPHA}. UMAP keeps neighbourhoods, not distances, and some movement "
        "is only the layout's. Words that the guide lacks vanish in its view."
    )
    with right:
        _show_neighbours(system, focus)
    _show_word_table(anchors, maps)


def _ask_for_settings(anchors: Anchors) -> Settings:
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
    count = st.selectbox("Words drawn", sizes, index=len(sizes) // 2, format_func="{:,}".format, width=110)
    zoom = st.toggle(
        "Zoom in", key="zoom", help="Frame the chosen word's neighbours, and name them.", persist_state="session"
    )
    return Settings(typed or "", colouring, count, zoom)


def _focus_on(system: System, maps: Maps, typed: str) -> Focus | None:
    """None if nothing is typed, or while a usage waits for the model."""
    text.check_length(typed, "The text")
    if not typed.strip():
        return None
    if "[" not in typed and len(typed.split()) == 1:
        return word_focus(system, maps, find_anchor(system.bundle.anchors, typed))
    usage = as_usage(typed)
    if not model.can_encode(system, [usage]):
        return None
    embedding = system.encode([usage])[0]
    if embedding.truncated:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")
    return usage_focus(system, maps, usage, embedding.vector)


def _show_neighbours(system: System, focus: Focus) -> None:
    st.subheader(
        "Neighbours" if focus.usage else f"Neighbours of “{for_markdown(focus.label)}”",
        anchor=False,
        help="By cosine in the full space, at the sidebar's alpha. They are never read from the picture.",
    )
    gained = focus.neighbourhood.gained
    lost = focus.neighbourhood.lost
    changes = text.chip_row("Gained", gained, marked=gained, mark="gained")
    changes += text.chip_row("Lost", lost, marked=lost, mark="lost")
    lists = text.neighbourhood_html(focus.neighbourhood)
    if focus.usage:
        changes = text.usage_html(focus.usage) + changes
    else:
        lists += text.chip_row(guide_title(system.guide), nearest_in_guide(system, focus.label, MAP_NEIGHBOURS))
    st.container(key="changes").html(changes)
    st.container(border=True).html(lists)


def _on_select(anchors: Anchors) -> None:
    """A click chooses a word, and a lasso or box fills the table."""
    selection = st.session_state.map.selection
    words = [anchors.words[row] for row in selected_rows(selection.points) if row < len(anchors.words)]
    if selection.lasso or selection.box or not words:
        st.session_state.lassoed = words
    else:
        st.session_state.word = words[-1]


def _show_word_table(anchors: Anchors, maps: Maps) -> None:
    lassoed = [anchors.rows[word] for word in st.session_state.get("lassoed", []) if word in anchors.rows]
    if lassoed:
        table = word_table(anchors, maps, lassoed)
        st.subheader(f"Lassoed words ({len(table):,})", anchor=False)
    else:
        table = word_table(anchors, maps, range(len(anchors.words))).head(TABLE_ROWS)
        st.subheader("Words whose neighbours changed most", anchor=False)
    share = st.column_config.ProgressColumn(
        format="percent",
        min_value=0,
        max_value=1,
        help=f"How many of the {MAP_NEIGHBOURS} nearest anchors are new after the transform.",
    )
    st.dataframe(
        table, hide_index=True, height=280, column_config={"New neighbours": share}, alt="Words and their counts"
    )
