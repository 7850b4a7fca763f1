"""Figures published by Liu, McCarthy and Korhonen (2020). Nothing here is computed."""

SOURCE = "Liu, McCarthy and Korhonen (2020)"
COLUMNS = ("usim", "wic", "cosimlex1", "cosimlex2", "scws")
WITHIN_WORD, INTER_WORD = COLUMNS[:3], COLUMNS[3:]


def _rows(columns: tuple[str, ...] = COLUMNS, **rows: tuple[float, ...]) -> dict[str, dict[str, float]]:
    return {name: dict(zip(columns, scores, strict=True)) for name, scores in rows.items()}


# By encoder and guide. "none" is the paper's baseline, normalised and centred: our "before".
SCORES = {
    "roberta-large": _rows(
        none=(0.6196, 0.6828, 0.7713, 0.7249, 0.6884),
        sgns=(0.6473, 0.7007, 0.7761, 0.7140, 0.7009),
        glove=(0.6556, 0.6785, 0.7783, 0.7254, 0.6763),
        fasttext=(0.6544, 0.6900, 0.7794, 0.7344, 0.7159),
        bert=(0.6529, 0.6821, 0.7814, 0.7087, 0.6938),
        concatenated=(0.3301, 0.6685, 0.5854, 0.5870, 0.7179),
    ),
    "bert-large-cased": _rows(
        none=(0.5995, 0.6629, 0.7595, 0.7228, 0.7305),
        sgns=(0.6371, 0.6828, 0.7712, 0.7224, 0.7421),
        glove=(0.6403, 0.6679, 0.7710, 0.7311, 0.7327),
        fasttext=(0.6388, 0.6757, 0.7701, 0.7315, 0.7507),
        roberta=(0.6185, 0.6671, 0.7684, 0.7172, 0.7276),
        concatenated=(0.3663, 0.6564, 0.7640, 0.6763, 0.7488),
    ),
}
FASTTEXT_ALONE = dict(zip(COLUMNS, (0.1290, 0.5621, 0.2776, 0.4481, 0.6782), strict=True))
# The best in each column, from five different systems, three of them XLNet's.
BEST = dict(zip(COLUMNS, (0.6556, 0.7007, 0.7842, 0.7473, 0.7563), strict=True))

# The paper's two controls, both with roberta-large.
CONTROLS = {
    "lemmas": _rows(
        none=(0.5657, 0.6635, 0.7305, 0.6884, 0.6693),
        sgns=(0.6169, 0.6885, 0.7636, 0.6960, 0.6863),
        glove=(0.6277, 0.6842, 0.7535, 0.6925, 0.6558),
        fasttext=(0.6260, 0.6836, 0.7666, 0.7150, 0.7000),
        bert=(0.6189, 0.6807, 0.6884, 0.6850, 0.6727),
    ),
    "anchors": _rows(
        INTER_WORD,
        none=(0.4894, 0.5994),
        sgns=(0.4847, 0.6518),
        glove=(0.5016, 0.6378),
        fasttext=(0.5073, 0.6497),
        bert=(0.4945, 0.6310),
    ),
}

# roberta-large with SGNS, on WiC train and dev.
FLIPS = {
    "different → same, right": 153,
    "different → same, wrong": 99,
    "same → different, right": 145,
    "same → different, wrong": 116,
}
MEAN_COSINES = {"same pairs": (0.606, 0.651), "different pairs": (0.426, 0.433)}
