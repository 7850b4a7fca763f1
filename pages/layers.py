"""Layers: a pair at every layer, ELMo's scalar mix, probes, and ELMo itself."""

import numpy as np
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.analysis.system import System
from anchorlens.analysis.wording import CUT_NOTICE, MEANINGS
from anchorlens.bundle.scores import SPACES
from anchorlens.figures import layers as figures
from anchorlens.figures.escape import for_html
from anchorlens.lessons import elmo, layers
from anchorlens.results import probe_findings
from anchorlens.results.shipped import shipped_figures
from anchorlens.utils.vectors import paired_cosines
from pages.shared import charts, model, sentences, sidebar
from pages.shared.tables import show_table
from pages.shared.view import View

PROBED = "These figures are shipped, for {}. The sidebar does not change them."


def route() -> StreamlitPage:
    return st.Page(page, title="Layers", icon=":material/layers:", url_path="layers")


def page() -> None:
    st.title("What does each layer hold?", anchor=False)
    view = View.open("layers", "tab a b mix gamma")
    parts = {"A pair": _pair, "Probes": _probes, "Word sense": _senses, "Labels saved": _curves, "ELMo": _elmo}
    parts[view.tabs(*parts)](view)


def _pair(view: View) -> None:
    system, typed = sidebar.current_system(), []
    for number, (name, usage, column) in enumerate(zip("ab", layers.example_pair(), st.columns(2), strict=True), 1):
        typed.append(view.get(name) or usage.marked)
        column.text_input(f"Sentence {number}", max_chars=500, help=sentences.HELP, **view.bound(name, typed[-1]))
    usages, spec = sentences.choose_usages(typed), system.bundle.encoder
    if not (layered := layers.stored_layers(spec, usages)):
        if not model.is_ready(system):
            return
        layered = layers.encode_layers(spec, usages)
    if layered.cut:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")
    left, right = st.columns([3, 2], gap="large")
    with right:
        st.latex(r"x = \gamma \sum_l s_l\, h_l, \qquad \sum_l s_l = 1")
        weights, gamma = _mix(view, layers.fitted_weights(spec))
        _mixed(system, layered, weights, gamma)
    charts.show(figures.cosines_figure(layered, weights), "layers", "The cosine at each layer", left)
    left.markdown(layers.layers_notice(layered))


def _mix(view: View, fitted: np.ndarray) -> tuple[np.ndarray, float]:
    weights, gamma = np.clip(view.numbers("mix", len(fitted)) or fitted, 0, 1), view.number("gamma", 1.0, 0.1, 3.0)

    def changed() -> None:
        view.set(mix=",".join(f"{st.session_state[f'weight_{n}']:g}" for n in range(len(fitted))))

    with st.container(horizontal=True):
        with st.popover("Set the mix", icon=":material/tune:"), st.container(horizontal=True, width=520):
            for n, weight in enumerate(weights.tolist()):
                st.session_state[f"weight_{n}"] = weight
                st.slider(
                    f"Layer {n}", 0.0, 1.0, step=0.1, format="%.1f", key=f"weight_{n}", on_change=changed, width=110
                )
            about = "It scales the whole vector, so it cannot change a raw cosine. Each task learns its own."
            st.slider("Gamma", 0.1, 3.0, step=0.1, format="%.1f", help=about, width=230, **view.bound("gamma", gamma))
        st.button("All equal", on_click=view.set, kwargs={"mix": ",".join("1" * len(fitted))})
        st.button("As fitted", on_click=view.set, args=("mix gamma",))
    return weights, gamma


def _mixed(system: System, layered: layers.Layered, weights: np.ndarray, gamma: float) -> None:
    if not weights.any():
        st.warning("Give at least one layer some weight.", icon=":material/error:")
        return
    mixed, spec = layered.mixed(weights, gamma), system.bundle.encoder
    with st.container(horizontal=True):
        for space in SPACES:
            st.metric(space.title(), f"{paired_cosines(*system.into(space, mixed)):.3f}", help=MEANINGS[space])
    if layers.is_fitted(spec, weights, gamma):
        st.caption(
            "Cosines under ELMo's scalar mix. This is the mix that the transform was fitted on: "
            f"{spec.layer_names}, equally."
        )
    else:
        st.info(
            f"The transform was fitted on {spec.layer_names}, equally, not on this mix. Before and after may mislead.",
            icon=":material/info:",
        )


def _probes(view: View) -> None:
    probes = shipped_figures("probes")
    st.markdown(f"Do lower layers hold syntax, and upper ones meaning? {probe_findings.layers_verdict(probes)}")
    drawn = {task: figures.probe_figure(probes, task) for task in probe_findings.TASKS}
    drawn["mix"] = figures.mixes_figure(probes)
    for (name, figure), column in zip(drawn.items(), st.columns(3), strict=True):
        charts.show(figure, name, f"Probes by layer: {name}", column)
    st.caption(
        "A probe is a simple classifier on frozen vectors: a linear one for part of speech, on the English Web "
        "Treebank, and the nearest sense mean for word sense, on the sets of Raganato et al. (2017). It shows what "
        f"can be read from a layer, not what the model uses. {PROBED.format(probes['encoder'])}"
    )
    show_table(probe_findings.layers_table(probes))


def _senses(view: View) -> None:
    probes = shipped_figures("probes")
    st.markdown(f"The paper leaves word sense to future work. {probe_findings.transform_verdict(probes)}")
    charts.show(figures.transformed_figure(probes), "senses", "Each system's gain in word sense")
    st.caption(PROBED.format(probes["encoder"]))
    show_table(probe_findings.transformed_table(probes))


def _curves(view: View) -> None:
    probes = shipped_figures("probes")
    st.markdown(f"How many labels does context save? {probe_findings.curves_verdict(probes)}")
    charts.show(figures.curves_figure(probes), "curves", "Accuracy against the number of labels")
    st.caption(PROBED.format(probes["encoder"]))
    show_table(probe_findings.curves_table(probes))


def _elmo(view: View) -> None:
    left, right = st.columns(2, gap="large")
    left.markdown("\n\n".join(f"**{title}.** {body}" for title, body in elmo.PARTS.items()))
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
