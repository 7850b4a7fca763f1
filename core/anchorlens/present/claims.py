"""The paper's six claims, each with a verdict that intervals decide."""

from typing import NamedTuple

from anchorlens.present.results import PAPER_ENCODERS, Figures, Row, in_words
from anchorlens.present.tables import Number

# For each claim, a sentence for each piece of its evidence. The number in it is above 0 if the claim is true.
CLAIMS = {
    "The transform generally helps": {
        "within-word": "Against centred vectors, a static guide changes Usim, WiC and CoSimLex-I by {} on average. "
        "In the paper, 24 of 27 such changes are gains.",
        "inter-word": "It changes CoSimLex-II and SCWS by {} on average.",
        "over raw": "Against raw vectors, it changes the mean of the five scores by {}.",
    },
    "fastText is the most robust guide, and a contextual guide often harms inter-word tasks": {
        "fasttext": "Using fastText in place of SGNS or GloVe changes the mean of the five scores by {}. "
        "Our fastText is not the paper's.",
        "contextual": "Going without a contextual guide changes CoSimLex-II and SCWS by {} on average.",
    },
    "There are two independent effects: better contextualisation, and a better inter-word space": {
        "lemmas": "With each target replaced by its lemma, the transform changes roberta-large's Usim, WiC and "
        "CoSimLex-I by {} on average.",
        "anchors": "With anchors in place of usages, it changes roberta-large's CoSimLex-II and SCWS by {} on average.",
    },
    "The within-word gain comes from drawing together the usages of words with one sense": {
        "drawn together": "In WiC's same pairs, the rise in cosine for words with one WordNet sense, less the rise "
        "for words with several, is {}.",
        "gain from one sense": "The gain in accuracy for words with one sense, less the gain for words with several, "
        "is {}. Nearly all pairs of a word with one sense are labelled same.",
    },
    "Concatenation mostly harms": {
        "concatenation": "Taking a concatenated fastText vector away again changes the mean of the five scores by {}.",
    },
    "Normalising and centring is no worse than raw vectors": {
        "centring": "Centring changes the mean of the five scores by {}. No change at all would also fit this claim.",
    },
}
HOW_JUDGED = (
    f"Each line is a mean over cases: an encoder, a guide and a benchmark, for {in_words(PAPER_ENCODERS)} "
    "unless it says otherwise, with WiC as a share from 0 to 1. A line holds if its 95% interval is above 0, fails "
    "if it is below, and is otherwise within noise."
)


class Finding(NamedTuple):
    claim: str
    verdict: str
    lines: list[str]


def judge_claims(figures: Figures) -> list[Finding]:
    findings = []
    for claim, sentences in CLAIMS.items():
        verdicts = set()
        lines = []
        for name, sentence in sentences.items():
            mean, cases, in_favour = (figures[Row("claims/", name), part] for part in ("mean", "cases", "in favour"))
            verdict = "holds" if mean.low > 0 else "fails" if mean.high < 0 else "within noise"
            verdicts.add(verdict)
            counts = f"Of {cases.value:.0f} cases, {in_favour.value:.0f} favour the claim."
            lines.append(f"**{verdict.capitalize()}.** {sentence.format(Number.of(mean))} {counts}")
        findings.append(Finding(claim, _claim_verdict(verdicts), lines))
    return findings


def _claim_verdict(verdicts: set[str]) -> str:
    if "holds" in verdicts:
        return "holds" if len(verdicts) == 1 else "holds in part"
    return "does not hold" if "fails" in verdicts else "within noise"
