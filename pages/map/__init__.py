"""Map: where the anchors lie before, after and in the guide's space."""

from collections.abc import Sequence

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.bundle.reading import MAP_ALPHA, MAP_NEIGHBOURS, Anchors, Maps
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import CUT_NOTICE, guide_title
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.text.usage import as_usage
from anchorlens.words import maps as map_analysis
from anchorlens.words.maps import Focus
from anchorlens.words.neighbours import find_anchor, nearest_in_guide
from pages.map import canvas, search
from pages.shared import model, sidebar, text
from pages.shared.view import View

COLOURINGS = {"change": "New neighbours", "frequency": "Frequency"}
SIZES = (2_000, 5_000, 10_000)
TABLE_ROWS = 100


def route() -> StreamlitPage:
    return st.Page(page, title="Map", icon=":material/scatter_plot:", url_path="map")


def page() -> None:
    st.title("Where do the words move?", anchor=False)
    st.caption(
        "Each point is a word's average vector, its anchor, and words that are used alike lie together. "
        "Choose a word, and press Play to see the transform move it."
    )
    view = View.open("map", "word at zoom frame lasso colour drawn table")
    system = sidebar.current_system()
    anchors = system.bundle.anchors
    maps = map_analysis.maps_of(system)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = search.ask(view, system, maps)
        with st.popover("Display", icon=":material/palette:"):
            colouring, count = _ask_for_display(view, anchors)

    typed_focus = None
    with st.container(), text.problems_shown():  # a message must not shift the canvas, which would be drawn anew
        typed_focus = _focus_on(system, maps, typed)
    focus = typed_focus or map_analysis.word_focus(system, maps, map_analysis.opening_word(anchors))
    lasso = canvas.lasso_in(view)
    lassoed = map_analysis.rows_inside(maps.places[lasso.view][:count], lasso.corners) if lasso else []

    left, right = st.columns([7, 3], gap="medium")
    with left:
        canvas.show(view, system, focus, colouring, count, lassoed)
    with right:
        _show_neighbours(system, focus)
    if lasso:
        st.subheader(f"Lassoed words ({len(lassoed):,})", anchor=False)
        _show_words(anchors, maps, lassoed)
    st.caption(
        f"The picture and its colours are for strength {MAP_ALPHA}. It is drawn by UMAP, which keeps neighbourhoods "
        "and not distances, so some movement is only the picture's. Words that the guide lacks vanish in its view."
    )
    if view.toggle(st.toggle, f"List the {TABLE_ROWS} words whose neighbours changed most", "table"):
        _show_words(anchors, maps, map_analysis.by_change(maps.change)[:TABLE_ROWS])


def _ask_for_display(view: View, anchors: Anchors) -> tuple[str, int]:
    view.in_menu("colour", "drawn")
    colouring = view.select(
        st.radio,
        "Colour by",
        "colour",
        COLOURINGS,
        format_func=COLOURINGS.get,
        help=f"New neighbours are those of a word's {MAP_NEIGHBOURS} nearest anchors that it did not have before.",
    )
    sizes = sorted({min(size, len(anchors.words)) for size in SIZES})
    usual = min(SIZES[1], len(anchors.words))
    count = view.select(st.radio, "Words drawn", "drawn", sizes, default=usual, format_func="{:,}".format)
    return colouring, count


def _focus_on(system: System, maps: Maps, typed: str) -> Focus | None:
    """None if nothing is typed, or while a usage waits for the model."""
    text.check_length(typed, "The text")
    if not typed.strip():
        return None
    if "[" not in typed and len(typed.split()) == 1:
        return map_analysis.word_focus(system, maps, find_anchor(system.bundle.anchors, typed, system.language))
    usage = as_usage(typed)
    if not model.can_encode(system, [usage]):
        return None
    embedding = system.encode([usage])[0]
    if embedding.truncated:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")
    return map_analysis.usage_focus(system, maps, usage, embedding.vector)


def _show_neighbours(system: System, focus: Focus) -> None:
    st.subheader(
        "Neighbours" if focus.usage else f"Neighbours of “{for_markdown(focus.label)}”",
        anchor=False,
        help="By cosine in the full space, at the sidebar's strength. They are never read from the picture.",
    )
    gained = focus.neighbourhood.gained
    lost = focus.neighbourhood.lost
    changes = f"<p>{for_html(map_analysis.change_sentence(focus))}</p>"
    changes += text.chip_row("Gained", gained, marked=gained, mark="gained")
    changes += text.chip_row("Lost", lost, marked=lost, mark="lost")
    lists = text.neighbourhood_html(focus.neighbourhood)
    if focus.usage:
        changes = text.usage_html(focus.usage) + changes
    else:
        lists += text.chip_row(guide_title(system.guide), nearest_in_guide(system, focus.label, MAP_NEIGHBOURS))
    st.container(key="changes").html(changes)
    st.container(border=True).html(lists)


def _show_words(anchors: Anchors, maps: Maps, rows: Sequence[int]) -> None:
    share = st.column_config.ProgressColumn(
        format="percent",
        min_value=0,
        max_value=1,
        help=f"How many of the {MAP_NEIGHBOURS} nearest anchors are new after the transform.",
    )
    table = map_analysis.word_table(anchors, maps, rows)
    st.dataframe(
        table, hide_index=True, height=280, column_config={"New neighbours": share}, alt="Words and their counts"
    )
