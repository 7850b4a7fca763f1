"""The biLM's rival: IRSTLM's interpolated, modified Kneser-Ney trigram model, on the same text and vocabulary."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anchorlens.teaching.bilm.text import UNKNOWN, TrainingText

# IRSTLM cannot estimate its discounts unless some words occur once, and a vocabulary of common words has none. One
# sentence of made-up words supplies them. It is a negligible share of the text.
FILLER = "<s> " + " ".join(f"filler{n}" for n in range(100)) + " </s>\n"


def trigram_perplexity(text: TrainingText, vocabulary: int, backward: bool) -> float:
    """As for the biLM, every word is predicted, and so is the sentence's far end."""
    if not shutil.which("irstlm"):
        sys.exit("Install IRSTLM first, for the trigram model. Debian's package is irstlm.")
    with TemporaryDirectory() as scratch:
        _write_sentences(Path(scratch, "train"), text, text.training, vocabulary, backward)
        _write_sentences(Path(scratch, "test"), text, text.held_out, vocabulary, backward)
        with Path(scratch, "train").open("a") as file:
            file.write(FILLER)
        command = ["irstlm", "tlm", "-tr=train", "-te=test", "-n=3", "-lm=ikn", "-bo=no", "-ps=no"]
        output = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True).stdout
    figures = dict(re.findall(r"(\w+)=(\S+)", output))
    if int(figures["n"]) != (text.lengths[text.held_out] - 1).sum() or float(figures["OVVRate"]):
        sys.exit(f"IRSTLM did not predict the same words as the biLM: {output}")
    return float(figures["PP"])


def _write_sentences(path: Path, text: TrainingText, sentences: np.ndarray, vocabulary: int, backward: bool) -> None:
    """Words are written as their ids, so that the unknown word is an ordinary one."""
    ids = np.where(text.ids < vocabulary, text.ids, UNKNOWN)
    with path.open("w") as file:
        for start, length in zip(text.starts[sentences], text.lengths[sentences], strict=True):
            words = ids[start + 1 : start + length - 1].tolist()
            if backward:
                words.reverse()
            file.write(f"<s> {' '.join(map(str, words))} </s>\n")
