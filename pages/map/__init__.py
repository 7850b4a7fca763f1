"""Map: where the anchors lie before, after and in the guide's space."""

from collections.abc import Sequence

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.bundle.reading import MAP_ALPHA, MAP_NEIGHBOURS, Anchors, Maps
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import CUT_NOTICE, static_title
from anchorlens.present import markup, report
from anchorlens.present.escape import for_html, for_markdown
from anchorlens.present.map_points import MAX_POINTS, USUAL_POINTS
from anchorlens.text.usage import as_usage
from anchorlens.words import maps as map_analysis
from anchorlens.words.maps import Focus
from anchorlens.words.neighbours import find_anchor, nearest_in_guide
from pages.map import canvas, search
from pages.shared import model, sidebar, tables, text
from pages.shared.view import View

INTRODUCTION = (
    "Each point is a word's average vector, its anchor. Press Play to see the transform move them. The picture is "
    f"for strength {MAP_ALPHA}, and drawn by UMAP, which keeps neighbourhoods and not distances."
)
COLOURINGS = {"region": "Region", "change": "New neighbours", "frequency": "Frequency"}
SIZES = (2_000, USUAL_POINTS, MAX_POINTS)
TABLE_ROWS = 100


def route() -> StreamlitPage:
    return st.Page(page, title="Map", url_path="map")


def page() -> None:
    view = View.open("map", "word at zoom frame lasso colour drawn table")
    system = sidebar.current_system()
    anchors = system.bundle.anchors
    maps = map_analysis.maps_of(system)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Where do the words move?", anchor=False, help=INTRODUCTION, width="content")
        typed = search.ask(view, system)
        with st.popover("Display", icon=":material/palette:"):
            colouring, count = _ask_for_display(view, anchors)
    typed_focus = None
    with st.container(), text.problems_shown():  # a message must not shift the canvas, which would be drawn anew
        typed_focus = _focus_on(system, maps, typed)
    focus = typed_focus or map_analysis.word_focus(system, maps, map_analysis.opening_word(anchors))
    lasso = canvas.lasso_in(view)
    lassoed = map_analysis.rows_inside(maps.places[lasso.view][:count], lasso.corners) if lasso else []

    left, right = st.columns([7, 2], gap="small")
    with left:
        canvas.show(view, system, focus, colouring, count, lassoed)
    with right:
        if lasso:
            st.subheader(f"Lassoed words ({len(lassoed):,})", anchor=False)
            _show_words(anchors, maps, lassoed)
        _show_neighbours(system, focus)
        search.suggest(view, system, maps, typed)
        tables.download_page(lambda: report.page([report.map_section(system, focus)], report.origin(system)), "map")
    _show_lists(system, focus)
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
    usual = min(USUAL_POINTS, len(anchors.words))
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
        help=f"By cosine in the full space, at strength {system.alpha:g}. They are never read from the picture.",
    )
    gained = focus.neighbourhood.gained
    lost = focus.neighbourhood.lost
    changes = f"<p>{for_html(map_analysis.change_sentence(focus))}</p>"
    changes += markup.chip_row("Gained", gained, marked=gained, mark="gained")
    changes += markup.chip_row("Lost", lost, marked=lost, mark="lost")
    st.container(key="changes").html(markup.usage_html(focus.usage) + changes if focus.usage else changes)


def _show_lists(system: System, focus: Focus) -> None:
    lists = markup.neighbourhood_html(focus.neighbourhood)
    if not focus.usage:
        lists += markup.chip_row(static_title(system), nearest_in_guide(system, focus.label, MAP_NEIGHBOURS))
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
    st.caption(f"New neighbours are for strength {MAP_ALPHA}.")
