"""Between word and topic: the paper's map, with a share of its pull going to the topic guide."""

from dataclasses import dataclass

import numpy as np

from anchorlens.bundle.reading import Bundle
from anchorlens.evaluation.comparison import PairwiseCosines, Verdict
from anchorlens.evaluation.wording import label, moves
from anchorlens.transform import Transform
from anchorlens.vectors import paired_cosines

WORD_GUIDE = "sgns"
TOPIC_GUIDE = "topics"


def between_word_and_topic(bundle: Bundle, share: float) -> Transform:
    """P is (1 - share) times the word guide's, plus share times the topic guide's. Share 0 is the paper's transform."""
    word = bundle.transform(WORD_GUIDE, "paper", 0.5)
    topic = bundle.transform(TOPIC_GUIDE, "paper", 0.5)
    left = np.hstack([(1 - share) * word.left, share * topic.left])
    return Transform(word.prepare, left, np.vstack([word.right, topic.right]))


@dataclass(frozen=True)
class MovingPair:
    """A pair with no transform, with the paper's, and at the slider."""

    before: Verdict
    word: Verdict
    at_slider: Verdict

    @classmethod
    def of(cls, pairwise: PairwiseCosines, share: float, threshold: float) -> "MovingPair":
        """`pairwise` is under the word guide and the paper's recipe. `threshold` is that of the slider's place."""
        cosines = pairwise.cosines(0, 1)
        first, second = between_word_and_topic(pairwise.system.bundle, share).after(pairwise.vectors)
        return cls(
            Verdict("Before", "before", cosines["before"], pairwise.thresholds["before"]),
            Verdict("The paper's", "raw", cosines["after"], pairwise.thresholds["after"]),
            Verdict("At the slider", "after", float(paired_cosines(first, second)), threshold),
        )

    @property
    def verdicts(self) -> list[Verdict]:
        return [self.before, self.word, self.at_slider]

    @property
    def sentence(self) -> str:
        change = moves(self.before.cosine, self.at_slider.cosine)
        verdict = f"“{label(self.at_slider.same)}”"
        if self.before.same == self.at_slider.same:
            return f"This pair's cosine {change}, and its verdict stays {verdict}."
        return f"This pair's cosine {change}, and its verdict flips to {verdict}."
