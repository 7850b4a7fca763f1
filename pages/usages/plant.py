"""The tab for the three senses of "plant"."""

import streamlit as st

from anchorlens.evaluation.system import System
from anchorlens.teaching.usages import encode_starter_usages
from anchorlens.words.neighbours import Neighbourhood
from pages.shared import text
from pages.usages import maps
from pages.usages.source import STARTER_NOTE


def show(system: System) -> None:
    plants = encode_starter_usages(system, "plant")
    maps.show(system, plants)
    for sense, column in zip(dict.fromkeys(plants.senses), st.columns(3), strict=True):
        example = text.usage_html(plants.usages[plants.senses.index(sense)])
        neighbours = text.neighbourhood_html(Neighbourhood.of_vector(system, plants.sense_mean(sense), k=5))
        column.container(border=True).html(f"<b>{sense.capitalize()}</b>{example}{neighbours}")
    st.caption(f"The lists are the anchors nearest to each sense's mean. {STARTER_NOTE}")
