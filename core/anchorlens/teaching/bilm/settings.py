"""The size of a biLM, and how it is trained. The defaults are those of the shipped `elmo-small`."""

from typing import Any

import msgspec

MAX_CHARACTERS = 20  # of a word, with its two markers


class TrainingSettings(msgspec.Struct, frozen=True):
    width: int = 128  # of each direction's state; the published ELMo has 512
    cells: int = 256  # in each LSTM; the published ELMo has 4096
    vocabulary: int = 10_000  # words that the output layer can predict; any word can be read
    epochs: int = 1
    max_tokens: int | None = None  # words and punctuation marks to read from the corpus
    batch_words: int = 1536  # for each process
    learning_rate: float = 0.004
    dtype: str = "auto"
    seed: int = 0

    def elmo_options(self) -> dict[str, Any]:
        """The network, as ELMo's options.json describes it."""
        quarter = max(self.width // 4, 1)
        return {
            "char_cnn": {
                "activation": "relu",
                "embedding": {"dim": 16},
                "filters": [[1, quarter], [2, quarter], [3, 2 * quarter], [4, 4 * quarter], [5, 4 * quarter]],
                "max_characters_per_token": MAX_CHARACTERS,
                "n_characters": 262,
                "n_highway": 1,
            },
            "lstm": {
                "cell_clip": 3,
                "dim": self.cells,
                "n_layers": 2,
                "proj_clip": 3,
                "projection_dim": self.width,
                "use_skip_connections": True,
            },
        }


class TrainingRecord(msgspec.Struct, frozen=True):
    """What training.json says of a finished run. `forward` and `backward` are held-out perplexities."""

    version: int
    corpus: str
    settings: TrainingSettings
    words: int
    held_out_sentences: int
    parameters: int  # without the output layer
    forward: float
    backward: float
    curve: list[dict[str, float]]
