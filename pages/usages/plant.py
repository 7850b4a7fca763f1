"""The tab for the three senses of "plant"."""

import streamlit as st

from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import static_title
from anchorlens.present import markup
from anchorlens.teaching.usages import encode_starter_usages
from anchorlens.words.neighbours import Neighbourhood, nearest_in_guide
from pages.usages import maps
from pages.words.source import STARTER_NOTE


def show(system: System) -> None:
    plants = encode_starter_usages(system, "plant")
    st.html(markup.chip_row(static_title(system), nearest_in_guide(system, "plant", 10)))
    st.markdown(f"Those are the neighbours of the one static vector of *plant*. {plants.mixing_notice(system)}")
    maps.show(system, plants)
    for sense, column in zip(dict.fromkeys(plants.senses), st.columns(3), strict=True):
        example = markup.usage_html(plants.usages[plants.senses.index(sense)])
        neighbours = markup.neighbourhood_html(Neighbourhood.of_vector(system, plants.sense_mean(sense), k=5))
        column.container(border=True).html(f"<b>{sense.capitalize()}</b>{example}{neighbours}")
    st.caption(f"The lists are the anchors nearest to each sense's mean. {STARTER_NOTE}")
