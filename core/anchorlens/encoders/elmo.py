"""ELMo: its folder of options and HDF5 weights, and its words as bytes."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from anchorlens.encoders.bilm import BiLM
from anchorlens.encoders.model import ContextualModel, LoadOptions, ModelInputs, at_positions
from anchorlens.encoders.tokens import SpanTokenizer, SpecialTokens, TokenizedTexts, TokenRows
from anchorlens.errors import ModelUnavailableError

WINDOW = 512  # words; the model has no limit of its own
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)
# As in its training text, punctuation and clitics stand apart, and abbreviations, hyphenations and numbers stay whole.
WORD = re.compile(
    r"(?:[A-Za-z]\.){2,}|\w+?(?=n['’]t\b)|n['’]t\b|(?<=[\w.])['’](?:s|d|m|ll|re|ve)\b|\w+(?:(?:-|(?<=\d)[.,](?=\d))\w+)*|\S"
)


class ElmoModel(ContextualModel):
    def __init__(self, folder: Path, options: LoadOptions) -> None:
        options_path, weights_path = self.weight_files(folder)
        try:
            settings = json.loads(options_path.read_bytes())
            self.module = load_bilm(settings, weights_path).eval()
            self.tokenizer = ElmoTokenizer(settings["char_cnn"]["max_characters_per_token"], options.pretokenized)
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ModelUnavailableError(f"{cause}. Download ELMo's two files again") from error
        self.dtype = torch.float32  # in fewer bits, rounding errors would build up along a sentence
        self.depth = settings["lstm"]["n_layers"]
        self.width = 2 * settings["lstm"]["projection_dim"]

    @staticmethod
    def weight_files(folder: Path) -> list[Path]:
        """The options and the weights. The published names have a long prefix."""
        options = sorted(folder.glob("*options.json"))
        if not options or (folder / "config.json").exists():
            return []
        hdf5_files = sorted([*folder.glob("*.hdf5"), *folder.glob("*.h5")])
        weights = [path for path in hdf5_files if "weights" in path.name] or hdf5_files
        if len(options) != 1 or len(weights) != 1:
            raise ModelUnavailableError(
                f"ELMo needs one options.json and one weights.hdf5; {folder} has {len(options)} and {len(weights)}."
            )
        return [options[0], weights[0]]

    def hidden_states(self, inputs: ModelInputs, layers: Sequence[int]) -> list[torch.Tensor]:
        states = self.module(inputs.ids, inputs.mask)
        return [at_positions(states[layer], inputs.positions) for layer in layers]


def load_bilm(settings: dict, weights_path: Path) -> BiLM:
    import h5py

    def weights(name: str, *shape: int) -> torch.Tensor:
        if file[name].shape != shape:
            raise ValueError(f"{name} has the shape {file[name].shape}, and the options ask for {shape}")
        return torch.from_numpy(file[name][...].astype(np.float32))

    with h5py.File(weights_path) as file:
        return BiLM(settings, weights)


class ElmoTokenizer(SpanTokenizer):
    """There is no vocabulary. A token's id is its row in a table of bytes that is made for each call.

    The table's first two rows are the sentence's start and end.
    """

    def __init__(self, max_characters: int, pretokenized: bool) -> None:
        super().__init__(SpecialTokens(prefix=[0], suffix=[1], pad=1), WINDOW)
        self._max_characters = max_characters
        self._word = re.compile(r"\S+") if pretokenized else WORD

    def tokenize(self, texts: Sequence[str]) -> TokenizedTexts:
        id_of_word: dict[str, int] = {}
        lengths = []
        ids = []
        offsets = []
        for text in texts:
            matches = list(self._word.finditer(text))
            lengths.append(len(matches))
            for match in matches:
                ids.append(id_of_word.setdefault(match[0], len(id_of_word) + 2))
                offsets.append(match.span())
        return TokenizedTexts(
            lengths=np.array(lengths, np.int64),
            ids=np.array(ids, np.int64),
            offsets=np.array(offsets, np.int64).reshape(-1, 2),
            table=byte_table(list(id_of_word), self._max_characters),
        )

    def lengths(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([len(self._word.findall(text)) for text in texts])

    def subwords(self, rows: TokenRows, ids: np.ndarray) -> tuple[str, ...]:
        assert rows.table is not None
        return tuple(bytes(row[row < 256].tolist()).decode(errors="ignore") for row in rows.table[ids])


def byte_table(words: Sequence[str], max_characters: int) -> np.ndarray:
    """A row of codes for the sentence's start, one for its end, and then one for each word."""
    spellings = [[SENTENCE_START], [SENTENCE_END]]
    spellings += [list(word.encode()[: max_characters - 2]) for word in words]
    table = np.full((len(spellings), max_characters), PADDING, dtype=np.int32)
    for row, codes in zip(table, spellings, strict=True):
        row[: len(codes) + 2] = [WORD_START, *codes, WORD_END]
    return table
