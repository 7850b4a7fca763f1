"""Layers: a pair at every layer, ELMo's scalar mix, probes, and ELMo itself."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from anchorlens.bundle.scores import SPACES
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import CUT_NOTICE, MEANINGS
from anchorlens.present import layers as figures
from anchorlens.present import probes as probe_results
from anchorlens.teaching import layers
from anchorlens.teaching.figures import shipped_probes
from anchorlens.text.languages import Language
from anchorlens.text.usage import Usage
from anchorlens.vectors import paired_cosines
from pages.layers import elmo
from pages.shared import charts, model, new_model, sentences, sidebar, targets
from pages.shared.tables import show_table
from pages.shared.view import View

SHIPPED_NOTE = "These figures are for {}."
GAMMA_HELP = "It scales the whole vector, so it cannot change a raw cosine. Each task learns its own."


def route() -> StreamlitPage:
    return st.Page(page, title="Layers", url_path="layers")


def page() -> None:
    st.title("What does each layer hold?", anchor=False)
    view = View.open("layers", "tab a b word place1 place2 mix gamma part sentence at task")
    tabs = {
        "A pair": _pair_tab,
        "Probes": _probes_tab,
        "Word sense": _senses_tab,
        "Labels saved": _curves_tab,
        "ELMo": elmo.show,
    }
    show_tab = tabs[view.tabs(*tabs)]
    show_tab(view)


def _pair_tab(view: View) -> None:
    if new_model.typed_name():
        _raw_pair_tab(view)
        return
    system = sidebar.current_system()
    spec = system.bundle.encoder
    usages = _ask_for_pair(view, system.language)
    if usages is None:
        return
    vectors = layers.stored_layers(spec, usages)
    if vectors is None:
        if not model.is_ready(system):
            return
        vectors = layers.encode_layers(system.model, usages)
    if vectors.truncated:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")

    fitted = layers.fitted_weights(spec)
    weights = np.clip(view.numbers("mix", len(fitted)) or fitted, 0, 1)
    gamma = view.number("gamma", 1.0, 0.1, 3.0)
    left, right = st.columns([3, 2], gap="large")
    with right:
        st.markdown("A word's vector is a weighted mix of its layers. Try another mix:")
        st.latex(r"x = \gamma \sum_l s_l\, h_l, \qquad \sum_l s_l = 1")
        _mix_controls(view, weights, gamma)
        _show_mixed_cosines(system, vectors, weights, gamma)
    charts.show(figures.cosines_figure(vectors, weights), "layers", "The cosine at each layer", left)
    left.markdown(layers.describe_cosines(vectors))


def _raw_pair_tab(view: View) -> None:
    usages = _ask_for_pair(view, language=None)
    if usages is None:
        return
    service = new_model.ready_service()
    if service is None:
        return
    vectors = layers.encode_layers(service, usages)
    if vectors.truncated:
        st.warning(CUT_NOTICE, icon=":material/content_cut:")
    weights = layers.fitted_weights(service.encoder().spec)
    charts.show(figures.cosines_figure(vectors, weights), "layers", "The cosine at each layer")
    st.markdown(layers.describe_cosines(vectors))


def _ask_for_pair(view: View, language: Language | None) -> list[Usage] | None:
    example = [usage.marked for usage in layers.example_pair()]
    typed = []
    for index, (name, column) in enumerate(zip("ab", st.columns(2), strict=True)):
        label = f"Sentence {index + 1}"
        place = sentences.PLACES[index]
        typed.append(view.text(column.text_input, label, name, example[index], clears=place, help=sentences.HELP))
    return targets.choose_usages(view, typed, language, example)


def _mix_controls(view: View, weights: np.ndarray, gamma: float) -> None:
    names = [f"weight_{layer}" for layer in range(len(weights))]
    mix = weights.tolist()

    def save_weight(layer: int, weight: float) -> None:
        mix[layer] = weight
        view.set(mix=",".join(f"{each:g}" for each in mix))

    with st.container(horizontal=True):
        st.button("All equal", on_click=view.set, kwargs={"mix": ",".join(["1"] * len(weights))})
        st.button("As fitted", on_click=view.set, args=("mix gamma",))
    with st.expander("Set the mix", icon=":material/tune:"), st.container(horizontal=True, height=230, border=False):
        for layer, name in enumerate(names):
            linked = view.linked(name, mix[layer], partial(save_weight, layer))
            st.slider(f"Layer {layer}", 0.0, 1.0, step=0.1, format="%.1f", width=90, **linked)
        st.slider("Gamma", 0.1, 3.0, step=0.1, format="%.1f", help=GAMMA_HELP, width=190, **view.bound("gamma", gamma))


def _show_mixed_cosines(system: System, vectors: layers.LayerVectors, weights: np.ndarray, gamma: float) -> None:
    if not weights.any():
        st.warning("Give at least one layer some weight.", icon=":material/error:")
        return
    mixed = vectors.mixed(weights, gamma)
    with st.container(horizontal=True):
        for space in SPACES:
            first, second = system.into(space, mixed)
            st.metric(space.title(), f"{paired_cosines(first, second):.3f}", help=MEANINGS[space])
    spec = system.bundle.encoder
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


def _probes_tab(view: View) -> None:
    probes = shipped_probes()
    verdict = probe_results.layers_verdict(probes.pos, probes.sense)
    st.markdown(f"Do lower layers hold syntax, and upper ones meaning? {verdict}")
    panels = {task: figures.probe_figure(probes, task) for task in probe_results.TASK_TITLES}
    panels["mix"] = figures.mixes_figure(probes)
    for (name, figure), column in zip(panels.items(), st.columns(3), strict=True):
        charts.show(figure, name, f"Probes by layer: {name}", column)
    st.caption(
        "A probe is a simple classifier on frozen vectors: a linear one for part of speech, on the English Web "
        "Treebank, and the nearest sense mean for word sense, on the sets of Raganato et al. (2017). It shows what "
        f"can be read from a layer, not what the model uses. {SHIPPED_NOTE.format(probes.encoder)}"
    )
    show_table(probe_results.layers_table(probes))


def _senses_tab(view: View) -> None:
    probes = shipped_probes()
    st.markdown(f"The paper leaves word sense to future work. {probe_results.sense_gains_verdict(probes)}")
    charts.show(figures.sense_gains_figure(probes), "senses", "Each system's gain in word sense")
    st.caption(SHIPPED_NOTE.format(probes.encoder))
    show_table(probe_results.sense_gains_table(probes))


def _curves_tab(view: View) -> None:
    probes = shipped_probes()
    st.markdown(f"How many labels does context save? {probe_results.curves_verdict(probes.curves)}")
    charts.show(figures.curves_figure(probes.curves), "curves", "Accuracy against the number of labels")
    st.caption(SHIPPED_NOTE.format(probes.encoder))
    show_table(probe_results.curves_table(probes.curves))
