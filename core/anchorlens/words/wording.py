"""Plain sentences about a word's senses and its change. Each is chosen by the numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from anchorlens.evaluation.flips import SIDES
from anchorlens.evaluation.system import System
from anchorlens.evaluation.wording import group_notice, moves, p_text
from anchorlens.statistics import SIGNIFICANT
from anchorlens.text.concordance import Concordance
from anchorlens.vectors import cosine_matrix
from anchorlens.words.change import MIN_GROUP_USAGES, Change, RankedWord, too_few_documents
from anchorlens.words.senses import agreement
from anchorlens.words.word_study import WordStudy

MAX_LISTED = 6


def senses_notice(
    study: WordStudy, count: int | None, labels: Sequence[str], whose: str, corrected: Sequence[str] = ()
) -> str:
    """How many senses there are, as `corrected` or else in each space, and how well they agree with any labels."""
    before, after = (study.trees[side].chosen_count for side in SIDES)
    subject = f"The {len(study.usages):,} usages of “{study.concordance.word}”"
    if corrected:
        return f"{subject} have {_senses(len(set(corrected)))}, as you corrected them."
    if count:
        notice = f"{subject} are split into {_senses(count)}, as you asked. Unasked, they form {after}."
    elif before == after:
        notice = f"{subject} form {_senses(after)}, both before and after the transform."
    else:
        notice = f"{subject} form {_senses(before)} before the transform, and {after} after it."
    old, new = (agreement(labels, study.trees[side].senses(count).tolist()) for side in SIDES)
    if old is None or new is None:
        return notice
    return f"{notice} Agreement with {whose} {moves(old, new)}, where 1 is full agreement and 0 is chance."


def _senses(count: int) -> str:
    return "one sense" if count == 1 else f"{count} senses"


def sample_notice(concordance: Concordance) -> str:
    forms = ", ".join(f"{form} {count:,}" for form, count in concordance.forms.most_common(MAX_LISTED))
    more = ", and others" if len(concordance.forms) > MAX_LISTED else ""
    total = concordance.forms.total()
    if total == len(concordance.hits):
        return f"These are all {total:,} usages ({forms}{more})."
    return f"These {len(concordance.hits):,} usages are drawn evenly from all {total:,} ({forms}{more})."


def labels_notice(system: System, raw: np.ndarray, labels: Sequence[str]) -> str | None:
    """What the transform did within and between labelled senses, or None if no two usages share a label."""
    rows = [row for row, label in enumerate(labels) if label]
    senses = [labels[row] for row in rows]
    if len(set(senses)) == len(senses):
        return None
    return group_notice(senses, {side: cosine_matrix(system.into(side, raw[rows])) for side in SIDES})


def small_groups_notice(counts: Mapping[str, Counter[str]]) -> str:
    """It is empty if there are groups to compare, and all are large enough."""
    if len(counts) < 2:
        return "These usages are not spread over two or more groups, so there is nothing to compare."
    small = [f"“{group[:40]}”" for group, senses in counts.items() if senses.total() < MIN_GROUP_USAGES]
    if not small:
        return ""
    if len(small) == 1:
        return f"The group {small[0]} has only 1 usage, which is too few to compare with another group."
    listed = ", ".join(small[:MAX_LISTED])
    return f"{len(small):,} groups have only 1 usage, which is too few to compare. They include {listed}."


def change_notice(first: str, second: str, change: Change, p_value: float) -> str:
    """`p_value` is the change's own, or its corrected one in a ranking."""
    figures = (
        f"Novelty is {change.novelty:.3f}, the difference {change.difference:.3f} and the score {change.score:.3f}."
    )
    if np.isnan(p_value):
        return f"This sets “{first}” against “{second}”. {figures} {too_few_documents(change)}"
    amount = "more" if p_value < SIGNIFICANT else "no more"
    sense = f" It {change.direction} the sense “{change.sense}”." if change.sense else ""
    return (
        f"Between “{first}” and “{second}”, the word's use differs by {amount} than chance would explain "
        f"(p {p_text(p_value, '= ')}).{sense} {figures}"
    )


def ranking_notice(ranking: Sequence[RankedWord]) -> str:
    """For a ranking in which some word was measured."""
    measured = [ranked for ranked in ranking if not np.isnan(ranked.corrected_p)]
    if not measured:
        return f"“{ranking[0].word}” differs most."
    changed = [ranked.word for ranked in measured if ranked.is_significant]
    if not changed:
        return f"“{ranking[0].word}” differs most, but no word differs by more than chance would explain."
    verb = "differs" if len(changed) == 1 else "differ"
    listed = ", ".join(f"“{word}”" for word in changed[:MAX_LISTED])
    more = ", and others" if len(changed) > MAX_LISTED else ""
    return f"{len(changed):,} of {len(measured):,} words {verb} by more than chance would explain: {listed}{more}."
