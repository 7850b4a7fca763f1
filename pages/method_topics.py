"""Method's last step: one slider between word and topic, with the five benchmarks and a typed pair."""

import streamlit as st

from anchorlens.bundle.reading import DEFAULT_BUNDLE, shipped_bundles
from anchorlens.evaluation.comparison import PairwiseCosines
from anchorlens.present import gauges
from anchorlens.present.escape import for_html
from anchorlens.present.results import shipped
from anchorlens.present.topics import SHARES, benchmarks_html, slider_answer, slider_row
from anchorlens.teaching.examples import examples
from anchorlens.teaching.topics import WORD_GUIDE, MovingPair
from pages.shared import loaders, model, sentences, targets, text
from pages.shared.view import View

NAMES = "topic s1 s2 word place1 place2"
EXAMPLE = "play"
WHY = (
    "An anchor averages its sentences away, so the paper's map learns only which word a vector is. WiC has one word on "
    "both sides, so that tells it little. A map fitted on usages can learn what the sentence is about instead."
)
SLIDER_LABEL = "Pull each usage towards its word (left) or its topic (right)"
LEGEND = "The dot is the change from before (the blue line), with its 95% interval. The ring is the paper's transform."
NOTE = f"Always {DEFAULT_BUNDLE} with SGNS, at strength 0.5. SCWS is scored on its even lines."


def show(view: View) -> None:
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    left.markdown(WHY)
    share = view.select(right.select_slider, SLIDER_LABEL, "topic", SHARES, format_func=_place_name)
    st.html(f'<p class="al-answer" role="status">{for_html(slider_answer(share))}</p>')

    left, right = st.columns(2, gap="large")
    left.html(f'{benchmarks_html(share)}<p class="al-small">{LEGEND} {NOTE}</p>')
    with right, text.problems_shown():
        _show_pair(view, share)


def _place_name(share: float) -> str:
    if share == 0:
        return "word"
    return "topic" if share == 1 else f"{share:.0%} topic"


def _show_pair(view: View, share: float) -> None:
    example = examples()[EXAMPLE].typed
    typed = []
    for number, sentence in enumerate(example, 1):
        box = {"help": sentences.HELP, "label_visibility": "collapsed", "placeholder": f"Sentence {number}"}
        typed.append(view.text(st.text_input, f"Sentence {number}", f"s{number}", sentence, f"place{number}", **box))
    system = loaders.system(shipped_bundles()[DEFAULT_BUNDLE], WORD_GUIDE, "paper", 0.5)
    usages = targets.choose_usages(view, typed, system.language, example)
    if usages is None or not model.can_encode(system, usages):
        return
    pair = MovingPair.of(PairwiseCosines(system, usages), share, shipped()[slider_row(share), "threshold"].value)
    note = f"{pair.sentence} A tick is the threshold. Type your own pair above."
    st.html(f'{gauges.margins_html(pair.verdicts)}<p class="al-small">{for_html(note)}</p>')
