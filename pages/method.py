"""Method: the transform in steps, each with one picture, one formula and a few sentences."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.figures.method import step_figure
from anchorlens.lessons.steps import STEPS, STEPS_WITH_ALPHA, step_text
from pages.shared import charts, loaders, sidebar
from pages.shared.stepping import step_button
from pages.shared.view import View

TITLES = {step: f"{number}. {step.title()}" for number, step in enumerate(STEPS, 1)}


def route() -> StreamlitPage:
    return st.Page(page, title="Method", icon=":material/school:", url_path="method")


def page() -> None:
    st.title("How does the transform work?", anchor=False)
    view = View.open("method", "step move")
    system = sidebar.current_system()
    step = view.select(
        st.segmented_control, "Step", "step", STEPS, format_func=TITLES.get, required=True, label_visibility="collapsed"
    )
    alpha = view.number("move", system.alpha, 0.0, 1.0)
    walkthrough = loaders.walkthrough(system.bundle, system.guide)

    left, right = st.columns([3, 2], gap="large")
    charts.show(step_figure(walkthrough, step, alpha), step, f"The step {step}", left, key="method_chart")
    with right:
        explanation = step_text(walkthrough, step, alpha)
        st.subheader(explanation.title, anchor=False)
        st.latex(explanation.formula)
        st.markdown(explanation.body)
        if step in STEPS_WITH_ALPHA:
            st.slider("Alpha", 0.0, 1.0, step=0.05, help=sidebar.HELP["alpha"], **view.bound("move", alpha))
        with st.container(horizontal=True):
            step_button("Back", ":material/arrow_back:", view, "step", STEPS, STEPS.index(step) - 1)
            step_button("Next", ":material/arrow_forward:", view, "step", STEPS, STEPS.index(step) + 1)
    st.caption(
        f"Always the paper's recipe. The plane shows {walkthrough.measures.variance_shown:.0%} of these anchors' "
        "variance, so trust the numbers, which are measured in the full space. The usages are the starter sentences."
    )
