"""The sizes of build that a user can ask for by name."""

from dataclasses import dataclass

BASE_OPERATIONS_A_TOKEN = 170e6  # roberta-base's
MIN_TOKEN_SHARE = 0.8  # a large model takes longer instead, since it needs more anchors and not fewer
MAX_TOKEN_SHARE = 2.0


@dataclass(frozen=True)
class Size:
    """`corpus` is the default for English, and `tokens` the budget for a model like roberta-base."""

    corpus: str
    words: int
    tokens: int

    def tokens_for(self, operations_a_token: float) -> int:
        """It follows the model's arithmetic and not this machine's speed, so a resumed build gets the same."""
        share = BASE_OPERATIONS_A_TOKEN / operations_a_token
        share = min(max(share, MIN_TOKEN_SHARE), MAX_TOKEN_SHARE)
        return int(round(self.tokens * share, -3))


SIZES = {
    "quick": Size("gensim-sample", words=6_000, tokens=50_000),
    "full": Size("wikipedia", words=30_500, tokens=550_000),
}
