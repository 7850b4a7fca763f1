"""Our set-up, and how it differs from the paper's."""

from anchorlens.analysis.wording import guide_title
from anchorlens.results import published
from anchorlens.results.gains import BENCHMARK_TITLES, score_differences
from anchorlens.results.numbers import Number, score_on
from anchorlens.results.records import Results
from anchorlens.results.rendering import Cell, Table
from anchorlens.results.systems import PAPER_ENCODERS, before

DIFFERENCES = (
    "Our anchors come from a small corpus, so most words have a few contexts, where the paper's have up to 100.",
    "Our guides differ. The paper trained all three on Wikipedia. Our SGNS is a sample of the Google News vectors, and "
    "our GloVe and fastText are spaCy's tables.",
    "There is no XLNet here, so no XLNet guide either.",
    "Our CoSimLex has 340 word pairs, and the paper's had 333.",
    "Two of the paper's tables disagree on the SCWS baselines: .6884 and .6996 for RoBERTa, and .7305 and .7520 for "
    "BERT, which would erase BERT's gain. The first of each is shown here.",
    "WiC thresholds are fitted on train. Intervals resample words, not pairs, 1,000 times, and leave thresholds and "
    "anchors as they are. The paper gives no intervals.",
)


def setup_table(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for encoder, setup in results.encoders.items():
        counts = [Number(count, digits=0) for count in (setup.tokens, setup.words, setup.contexts)]
        shared = ", ".join(f"{guide_title(guide)} {count:,}" for guide, count in setup.shared.items())
        rows.append([encoder, setup.layers, *counts, shared])
    header = ["Encoder", "Layers", "Tokens", "Anchors", "Contexts in all", "Words shared with each guide"]
    return Table("Our set-up", header, rows, "The paper has 200,000 anchors, with up to 100 contexts each in its code.")


def differences_from_paper(results: Results) -> list[str]:
    baseline_gaps = [_baseline_gap(results, encoder) for encoder in PAPER_ENCODERS]
    return [*DIFFERENCES, *baseline_gaps]


def _baseline_gap(results: Results, encoder: str) -> str:
    gaps = score_differences(results.systems[before(encoder)].scores, published.SCORES[encoder]["none"])
    listed = ", ".join(f"{BENCHMARK_TITLES[name]} {score_on(name, gap, signed=True)}" for name, gap in gaps.items())
    return f"Our “before” for {encoder} less the published one: {listed}."
