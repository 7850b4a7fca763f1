"""Figures published by Liu, McCarthy and Korhonen (2020). Nothing here is computed."""

SOURCE = "Liu, McCarthy and Korhonen (2020)"
WITHIN_WORD = ("usim", "wic", "cosimlex1")
INTER_WORD = ("cosimlex2", "scws")
PAPER_BENCHMARKS = WITHIN_WORD + INTER_WORD


def _row(*scores: float, benchmarks: tuple[str, ...] = PAPER_BENCHMARKS) -> dict[str, float]:
    return dict(zip(benchmarks, scores, strict=True))


# By encoder and guide. "none" is the paper's baseline, normalised and centred: our "before".
SCORES = {
    "roberta-large": {
        "none": _row(0.6196, 0.6828, 0.7713, 0.7249, 0.6884),
        "sgns": _row(0.6473, 0.7007, 0.7761, 0.7140, 0.7009),
        "glove": _row(0.6556, 0.6785, 0.7783, 0.7254, 0.6763),
        "fasttext": _row(0.6544, 0.6900, 0.7794, 0.7344, 0.7159),
        "bert": _row(0.6529, 0.6821, 0.7814, 0.7087, 0.6938),
        "concatenated": _row(0.3301, 0.6685, 0.5854, 0.5870, 0.7179),
    },
    "bert-large-cased": {
        "none": _row(0.5995, 0.6629, 0.7595, 0.7228, 0.7305),
        "sgns": _row(0.6371, 0.6828, 0.7712, 0.7224, 0.7421),
        "glove": _row(0.6403, 0.6679, 0.7710, 0.7311, 0.7327),
        "fasttext": _row(0.6388, 0.6757, 0.7701, 0.7315, 0.7507),
        "roberta": _row(0.6185, 0.6671, 0.7684, 0.7172, 0.7276),
        "concatenated": _row(0.3663, 0.6564, 0.7640, 0.6763, 0.7488),
    },
}
FASTTEXT_ALONE = _row(0.1290, 0.5621, 0.2776, 0.4481, 0.6782)

# The paper's two controls, both with roberta-large.
CONTROLS = {
    "lemmas": {
        "none": _row(0.5657, 0.6635, 0.7305, 0.6884, 0.6693),
        "sgns": _row(0.6169, 0.6885, 0.7636, 0.6960, 0.6863),
        "glove": _row(0.6277, 0.6842, 0.7535, 0.6925, 0.6558),
        "fasttext": _row(0.6260, 0.6836, 0.7666, 0.7150, 0.7000),
        "bert": _row(0.6189, 0.6807, 0.6884, 0.6850, 0.6727),
    },
    "anchors": {
        "none": _row(0.4894, 0.5994, benchmarks=INTER_WORD),
        "sgns": _row(0.4847, 0.6518, benchmarks=INTER_WORD),
        "glove": _row(0.5016, 0.6378, benchmarks=INTER_WORD),
        "fasttext": _row(0.5073, 0.6497, benchmarks=INTER_WORD),
        "bert": _row(0.4945, 0.6310, benchmarks=INTER_WORD),
    },
}

# roberta-large with SGNS, on WiC train and dev.
FLIPS = {
    "different → same, right": 153,
    "different → same, wrong": 99,
    "same → different, right": 145,
    "same → different, wrong": 116,
}
MEAN_COSINES = {"same pairs": (0.606, 0.651), "different pairs": (0.426, 0.433)}


# How our set-up differs.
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
