"""ELMo, as published by Peters et al. (2018), "Deep contextualized word representations". Nothing here is computed."""

from typing import NamedTuple


class TaskScores(NamedTuple):
    baseline: float
    with_elmo: float


SOURCE = "Peters et al. (2018)"
PUBLISHED_WEIGHTS = 93_600_000  # of the original model, as its authors list it with the downloads
PUBLISHED_WORDS = 800_000_000  # roughly; the One Billion Word Benchmark, which it read ten times
# In the order of datasets.tasks.TASKS.
PUBLISHED_SCORES = {
    "Question answering (SQuAD)": TaskScores(81.1, 85.8),
    "Entailment (SNLI)": TaskScores(88.0, 88.7),
    "Semantic roles": TaskScores(81.4, 84.6),
    "Coreference": TaskScores(67.2, 70.4),
    "Named entities": TaskScores(90.15, 92.22),
    "Sentiment (SST-5)": TaskScores(51.4, 54.7),
}
SECTIONS = {
    "Two language models": "A **forward** LSTM predicts each word from those before it, and a **backward** LSTM from "
    "those after it. They are trained together on plain text, then frozen. A word's vector at a layer is the two "
    "states side by side. A task learns its own mix of the layers, and takes it beside a static vector.",
    "What it showed": "Pretrain once, then adapt. Semantic role labelling reached its baseline's score in 98% fewer "
    "epochs, and with less data. Lower layers were better for part of speech, and upper ones for word sense.",
    "Its limits": "They are those of recurrent networks: weak long-range context, unstable gradients, and training "
    "that is hard to parallelise. Each direction also reads only its own side of the word.",
    "What transformers changed": "Attention lets every word see every other in one step, both sides at once, and "
    "all positions train in parallel. That made far deeper models practical. They read subwords in place of "
    "characters, and BERT and RoBERTa learn by filling in masked words.",
}
