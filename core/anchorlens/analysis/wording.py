"""Plain sentences about numbers. Each is chosen by the numbers, so it stays true under any setting."""

from collections.abc import Mapping, Sequence

import numpy as np

from anchorlens.bundle.reading import Bundle

CUT_NOTICE = "A text is longer than the model's window, so it was cut around the word."
REFERENCES = {"wic": "WiC's training pairs", "starter": "the starter pairs (model-labelled)"}
MEANINGS = {
    "raw": "The model's vectors as they come. They share a large common part, so nearly all raw cosines are high.",
    "before": "Prepared by the recipe, but not yet transformed.",
    "after": "Prepared, then multiplied by the map that was fitted on the anchors.",
}
_GUIDE_TITLES = {"sgns": "SGNS", "glove": "GloVe", "fasttext": "fastText", "roberta": "RoBERTa", "bert": "BERT"}


def guide_title(name: str) -> str:
    return _GUIDE_TITLES.get(name, name)


def label(same: bool) -> str:
    return "same" if same else "different"


def verdict(cosine: float, threshold: float) -> str:
    return label(cosine >= threshold)


def standing(cosine: float, threshold: float) -> tuple[str, str]:
    """The verdict, and how far the cosine is from the threshold."""
    side = "above" if cosine >= threshold else "below"
    return f"judged {verdict(cosine, threshold)}", f"{abs(cosine - threshold):.3f} {side} its threshold"


def moves(before: float, after: float, *, digits: int = 2) -> str:
    old, new = f"{before:.{digits}f}", f"{after:.{digits}f}"
    return f"stays at {new}" if old == new else f"{'rises' if after > before else 'falls'} from {old} to {new}"


def pair_notice(same: bool, cosines: Mapping[str, float], thresholds: Mapping[str, float]) -> str:
    """What the transform did to a pair whose label is known."""
    was, now = ((cosines[space] >= thresholds[space]) == same for space in ("before", "after"))
    outcome = {
        (True, True): "The verdict is right both times",
        (False, False): "The verdict is wrong both times",
        (False, True): "The verdict flips from wrong to right",
        (True, False): "The verdict flips from right to wrong",
    }[was, now]
    gain = (cosines["after"] - thresholds["after"] - cosines["before"] + thresholds["before"]) * (1 if same else -1)
    drift = "hardly moves" if abs(gain) < 0.01 else f"moves {abs(gain):.2f} the {'right' if gain > 0 else 'wrong'} way"
    return (
        f"The cosine {moves(cosines['before'], cosines['after'], digits=3)} while the threshold "
        f"{moves(thresholds['before'], thresholds['after'])}, so against the threshold the pair {drift}. {outcome}."
    )


def group_notice(senses: Sequence[str], matrices: Mapping[str, np.ndarray]) -> str:
    """What the transform did within and between labelled senses."""
    same = np.equal.outer(np.array(senses), np.array(senses))
    if same.all():
        means = (float(matrices[side][np.triu(same, 1)].mean()) for side in ("before", "after"))
        return f"There is one sense, and the mean cosine within it {moves(*means)}."
    within, between = (
        (float(matrices["before"][cells].mean()), float(matrices["after"][cells].mean()))
        for cells in (np.triu(same, 1), np.triu(~same, 1))
    )
    gap = (within[0] - between[0], within[1] - between[1])
    return (
        f"The mean cosine within a sense {moves(*within)}, and between senses it {moves(*between)}. "
        f"The gap, which is what tells senses apart, {moves(*gap)}."
    )


def bundle_summary(bundle: Bundle, guide: str) -> list[str]:
    totals, about = bundle.manifest.totals, bundle.guides[guide]
    return [
        f"{bundle.encoder.model}, {bundle.encoder.layer_names}.",
        f"Fitted on {totals.words:,} anchors, from {totals.contexts:,} usages in {totals.tokens:,} tokens. "
        f"The {bundle.manifest.kept:,} most frequent are kept for maps and neighbours.",
        f"{guide_title(guide)} shares {about.shared:,} of the words. {about.terms or ''}",
        "Method: Liu, McCarthy and Korhonen (2020).",
    ]
