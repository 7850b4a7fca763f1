"""Method: the transform in steps, each with one picture, one formula and a few sentences."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.errors import AnchorlensError
from anchorlens.evaluation.wording import guide_title
from anchorlens.present.escape import for_markdown
from anchorlens.present.method import step_figure
from anchorlens.teaching.steps import STEPS, STEPS_WITH_ALPHA, step_text
from pages import method_topics
from pages.shared import charts, loaders, sidebar
from pages.shared.stepping import step_button
from pages.shared.view import View, page_fragment

TOPIC_STEP = "topic"
ALL_STEPS = (*STEPS, TOPIC_STEP)
TITLES = {step: f"{number}. {step.title()}" for number, step in enumerate(ALL_STEPS, 1)}
STRENGTH_HELP = "How far words are pulled towards their static vectors. The paper goes half way."


def route() -> StreamlitPage:
    return st.Page(page, title="Method", url_path="method")


def page() -> None:
    st.title("How does the transform work?", anchor=False)
    _show_steps()


@page_fragment
def _show_steps() -> None:
    view = View.open("method", f"step move {method_topics.NAMES}")
    step = view.select(
        st.segmented_control,
        "Step",
        "step",
        ALL_STEPS,
        format_func=TITLES.get,
        required=True,
        label_visibility="collapsed",
    )
    if step == TOPIC_STEP:
        method_topics.show(view)
        step_button("Back", ":material/arrow_back:", view, "step", ALL_STEPS, len(STEPS) - 1)
    else:
        _show_step(view, step)


def _show_step(view: View, step: str) -> None:
    system = sidebar.current_system()
    bundle = system.bundle
    if not bundle.word_guides:
        raise AnchorlensError(
            "These steps follow words to their own static vectors, and this model has only a topic guide. "
            "Choose another model, or the last step."
        )
    guide = system.guide if system.guide in bundle.word_guides else bundle.default_guide
    alpha = view.number("move", sidebar.DEFAULT_ALPHA, 0.0, 1.0)
    walkthrough = loaders.walkthrough(bundle, guide)

    left, right = st.columns([3, 2], gap="large")
    charts.show(step_figure(walkthrough, step, alpha), step, f"The step {step}", left, key="method_chart")
    with right:
        explanation = step_text(walkthrough, step, alpha)
        st.subheader(explanation.title, anchor=False)
        st.markdown(explanation.body)
        st.latex(explanation.formula)
        if step in STEPS_WITH_ALPHA:
            st.slider("Strength (alpha)", 0.0, 1.0, step=0.05, help=STRENGTH_HELP, **view.bound("move", alpha))
        with st.container(horizontal=True):
            step_button("Back", ":material/arrow_back:", view, "step", ALL_STEPS, ALL_STEPS.index(step) - 1)
            step_button("Next", ":material/arrow_forward:", view, "step", ALL_STEPS, ALL_STEPS.index(step) + 1)
    always = "Always the paper's recipe"
    if guide != system.guide:
        always += f", with {for_markdown(guide_title(guide))} in place of the topic guide"
    st.caption(
        f"{always}. The picture follows a few words in a plane with {walkthrough.measures.variance_shown:.0%} of their "
        f"variance. The figures are for {len(walkthrough.words)} words, in the full space."
    )
