"""What the small ELMo's shipped figures say, in plain words."""

from anchorlens.lessons.elmo import PUBLISHED_WEIGHTS, PUBLISHED_WORDS
from anchorlens.results.elmo_records import BilmFigures, Fading
from anchorlens.results.numbers import Number, percent, with_interval
from anchorlens.results.rendering import Cell, Table

MODEL_TITLES = {"bilm": "Small ELMo, forward", "transformer": "DistilGPT-2, a transformer"}


def size_sentence(figures: BilmFigures) -> str:
    return (
        f"This model is about a hundredth of the real ELMo: {figures.parameters / 1e6:.1f} million weights against "
        f"{PUBLISHED_WEIGHTS / 1e6:.1f} million, trained on {figures.words / 1e6:.1f} million words against about "
        f"{PUBLISHED_WORDS / 1e6:.0f} million."
    )


def perplexity_verdict(figures: BilmFigures) -> str:
    wins = (figures.bilm.forward < figures.trigram.forward) + (figures.bilm.backward < figures.trigram.backward)
    where = ("in neither direction", "in only one direction", "in both directions")[wins]
    return f"It predicts new text better than a trigram model {where}."


def perplexity_table(figures: BilmFigures) -> Table:
    rows: list[list[Cell]] = []
    for title, perplexity in (("Small ELMo", figures.bilm), ("Kneser-Ney trigrams", figures.trigram)):
        rows.append([title, Number(perplexity.forward, 1), Number(perplexity.backward, 1)])
    note = (
        f"Lower is better. Both models learnt from the same text, and predict the same {figures.vocabulary:,} words in "
        f"{figures.held_out_sentences:,} held-out sentences. The other {figures.unknown_share:.0%} of the words there "
        "count as one rare word."
    )
    return Table("Perplexity", ["Model", "Forward", "Backward"], rows, note)


def senses_verdict(figures: BilmFigures) -> str:
    senses = figures.senses
    verdict = "clearly better" if senses.gain.low > 0 else "**not** clearly better"
    return (
        f"Its vectors tell senses apart {verdict} than the same network untrained: on {senses.pairs} starter pairs "
        f"the AUC is {Number(senses.trained)} against {Number(senses.untrained)}, a gain of "
        f"{with_interval(senses.gain)}."
    )


def fading_verdict(fading: Fading) -> str:
    bilm = fading.change["bilm"]
    transformer = fading.change["transformer"]
    if fading.gap.low > 0:
        verdict = "The recurrent model forgets sooner."
    elif fading.gap.high < 0:
        verdict = "Here the transformer forgets sooner, against the textbook."
    else:
        verdict = "That difference is within noise."
    return (
        f"Replace the word just before, and {bilm[0].value:.0%} of the small ELMo's prediction changes, and "
        f"{transformer[0].value:.0%} of the transformer's. Replace the word {fading.distances[-1]} places back, and it "
        f"is {bilm[-1].value:.1%} against {transformer[-1].value:.1%}. So they keep {fading.kept['bilm']:.0%} and "
        f"{fading.kept['transformer']:.0%} of their dependence. {verdict}"
    )


def fading_table(fading: Fading) -> Table:
    rows: list[list[Cell]] = []
    for model, changes in fading.change.items():
        rows.append([MODEL_TITLES[model], *(percent(change.value) for change in changes)])
    return Table("Change by distance", ["Words back", *map(str, fading.distances)], rows, fading_note(fading))


def fading_note(fading: Fading) -> str:
    return (
        "The change is the percentage of the next word's probability that moves to other words, in "
        f"{fading.sentences} held-out sentences. The transformer is also far larger, read far more text and predicts "
        "subwords, so this is no clean test of recurrence."
    )
