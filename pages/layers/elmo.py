"""The ELMo tab of Layers."""

import streamlit as st

from anchorlens.figures import layers as figures
from anchorlens.figures.escape import for_html
from anchorlens.lessons import elmo, layers
from pages.shared import charts
from pages.shared.view import View


def show(view: View) -> None:
    left, right = st.columns(2, gap="large")
    left.markdown("\n\n".join(f"**{title}.** {body}" for title, body in elmo.SECTIONS.items()))
    before, word, after = map(for_html, layers.example_pair()[1].parts)
    right.html(
        f'<div class="al-row"><b>Forward</b><p class="al-usage">→ {before}<mark>{word}</mark></p></div>'
        f'<div class="al-row"><b>Backward</b><p class="al-usage"><mark>{word}</mark>{after} ←</p></div>'
    )
    charts.show(figures.elmo_figure(), "elmo", "ELMo's published gains", right)
    right.caption(
        f"Every figure on this tab is as published by {elmo.SOURCE}. With its weights in a folder, ELMo works here as "
        "any model does: `anchorlens anchors CORPUS --model FOLDER`."
    )
