"""The paper's six claims, each with a verdict that intervals decide."""

from collections.abc import Mapping
from dataclasses import dataclass

from anchorlens.results.gains import in_words
from anchorlens.results.numbers import with_interval
from anchorlens.results.records import Evidence
from anchorlens.results.systems import PAPER_ENCODERS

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
    "if it is below, and is otherwise within noise. A case is clear if its own interval leaves out 0."
)


@dataclass(frozen=True)
class Finding:
    claim: str
    verdict: str
    lines: list[str]


def judge_claims(evidence: Mapping[str, Evidence]) -> list[Finding]:
    findings = []
    for claim, sentences in CLAIMS.items():
        verdicts = {_evidence_verdict(evidence[name]) for name in sentences}
        lines = [_evidence_line(sentence, evidence[name]) for name, sentence in sentences.items()]
        findings.append(Finding(claim, _claim_verdict(verdicts), lines))
    return findings


def _claim_verdict(verdicts: set[str]) -> str:
    if verdicts == {"holds"}:
        return "holds"
    if "holds" in verdicts:
        return "holds in part"
    if "fails" in verdicts:
        return "does not hold"
    return "within noise"


def _evidence_verdict(evidence: Evidence) -> str:
    if evidence.mean.low > 0:
        return "holds"
    if evidence.mean.high < 0:
        return "fails"
    return "within noise"


def _evidence_line(sentence: str, evidence: Evidence) -> str:
    return (
        f"**{_evidence_verdict(evidence).capitalize()}.** {sentence.format(with_interval(evidence.mean))} "
        f"Of {evidence.cases} cases, {evidence.in_favour} favour the claim "
        f"({evidence.clearly_for} clearly for it, {evidence.clearly_against} clearly against)."
    )
