"""What the figures say, in plain words. Every verdict is decided by an interval."""

from typing import Any, NamedTuple

from anchorlens.results import published
from anchorlens.results.formatting import Entry
from anchorlens.results.shipped import LARGE, MAIN, Results, before
from anchorlens.results.tables import TITLES, chosen_system, gain_of

# Each claim, and for each piece of its evidence the difference that is above 0 if the claim is true.
CLAIMS = {
    "The transform generally helps": {
        "within-word": "Static guides' gain over before, on Usim, WiC and CoSimLex-I (published: 24 of 27 are gains)",
        "inter-word": "The same on CoSimLex-II and SCWS",
        "over raw": "Their gain over raw vectors, on all five",
    },
    "fastText is the most robust guide, and a contextual guide often harms inter-word tasks": {
        "fasttext": "fastText's lead over SGNS and GloVe, on all five (our fastText is not the paper's)",
        "contextual": "The loss from a contextual guide, on CoSimLex-II and SCWS",
    },
    "There are two independent effects: better contextualisation, and a better inter-word space": {
        "lemmas": "The within-word gain with targets replaced by their lemmas, for roberta-large",
        "anchors": "The inter-word gain with anchors in place of usages, for roberta-large",
    },
    "The within-word gain comes from drawing together the usages of words with one sense": {
        "drawn together": "How much more WiC's same pairs rise in cosine for words with one WordNet sense than several",
        "gain from one sense": "How much more accuracy those words gain (nearly all their pairs are labelled same)",
    },
    "Concatenation mostly harms": {"concatenation": "The loss from concatenating fastText, on all five"},
    "Normalising and centring is no worse than raw vectors": {
        "centring": "Before's gain over raw, on all five (no gain at all would also fit this claim)",
    },
}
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


class Finding(NamedTuple):
    claim: str
    verdict: str
    lines: list[str]


def _line(what: str, found: dict[str, Any]) -> tuple[str, str]:
    mean = Entry.of("mean", *found["mean"])
    verdict = "within noise" if not mean.clear else "holds" if mean.value > 0 else "fails"
    cases = f"{found['for']} of {found['cases']} cases are above 0"
    clear = f"{found['clearly_for']} clearly above, {found['clearly_against']} clearly below"
    return verdict, f"**{verdict.capitalize()}.** {what}: {mean}. {cases} ({clear})."


def claims(results: Results) -> list[Finding]:
    found = []
    for claim, parts in CLAIMS.items():
        verdicts, lines = zip(*(_line(what, results["evidence"][name]) for name, what in parts.items()), strict=True)
        if "holds" in verdicts:
            verdict = "holds" if set(verdicts) == {"holds"} else "holds in part"
        else:
            verdict = "does not hold" if "fails" in verdicts else "within noise"
        found.append(Finding(claim, verdict, list(lines)))
    return found


def how_judged() -> str:
    encoders = " and ".join(LARGE)
    return (
        f"Each line is a mean over cases: an encoder, a guide and a benchmark, for {encoders} "
        "unless it says otherwise, with WiC as a share from 0 to 1. A line holds if its 95% interval is above 0, fails "
        "if it is below, and is otherwise within noise. A case is clear if its own interval leaves out 0."
    )


def _listed(keys: list[str]) -> str:
    names = [TITLES.get(key, key) for key in keys]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:]))) or "none"


def gain_verdict(results: Results, system: str, baseline: str) -> str:
    """On which of the five benchmarks a system is clearly better or worse."""
    gains = {key: gain for key in published.COLUMNS if (gain := gain_of(results, system, baseline, key))}
    groups = {
        "clearly better on": [key for key, gain in gains.items() if gain.clear and gain.value > 0],
        "clearly worse on": [key for key, gain in gains.items() if gain.clear and gain.value < 0],
        "within noise on": [key for key, gain in gains.items() if not gain.clear],
    }
    return "; ".join(f"{phrase} {_listed(keys)}" for phrase, keys in groups.items() if keys)


def differences(results: Results) -> list[str]:
    return [*DIFFERENCES, *(_baseline_gap(results, encoder) for encoder in LARGE)]


def _baseline_gap(results: Results, encoder: str) -> str:
    ours, theirs = results["systems"][before(encoder)]["scores"], published.SCORES[encoder]["none"]
    gaps = ", ".join(f"{TITLES[key]} {Entry.of(key, ours[key] - theirs[key], signed=True)}" for key in theirs)
    return f"Our “before” for {encoder} less the published one: {gaps}."


def target_verdict(results: Results) -> list[str]:
    """The target is one configuration above the paper's best in every column at once."""
    scores = results["systems"][chosen_system(MAIN)]["scores"]
    above = [key for key, best in published.BEST.items() if scores[key] > best]
    below = [key for key in published.BEST if key not in above]
    short = ", ".join(f"{TITLES[k]} ({Entry.of(k, scores[k] - published.BEST[k], signed=True)})" for k in below)
    target = (
        f"The target, one configuration above the paper's best in every column, is **{'missed' if below else 'met'}**: "
        f"{MAIN} is above it on {_listed(above)}{f', and below on {short}' if below else ''}. Those bests come "
        "from five systems, and our guides differ from the paper's, so this compares set-ups and not only recipes."
    )
    alike: dict[str, list[str]] = {}
    for encoder in results["encoders"]:
        alike.setdefault(gain_verdict(results, chosen_system(encoder), "paper"), []).append(encoder)
    against = (
        f"For {_listed(encoders)}, against the paper's recipe with the same guide, the whitened one is {verdict}."
        for verdict, encoders in alike.items()
    )
    return [target, *against]
