"""The biLM's trainer, on a text whose true perplexities are known."""

import errno
import math
import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pytest
import torch

from anchorlens import AnchorlensError
from anchorlens.datasets.corpus import find_corpus
from anchorlens.encoders.elmo import byte_table
from anchorlens.encoders.encoder import Encoder
from anchorlens.teaching.bilm import trainer as training
from anchorlens.teaching.bilm.model import LanguageModel, load_language_model, save_language_model
from anchorlens.teaching.bilm.run import train_bilm
from anchorlens.teaching.bilm.settings import MAX_CHARACTERS, TrainingSettings
from anchorlens.teaching.bilm.text import read_text
from anchorlens.teaching.bilm.trainer import Checkpoint
from anchorlens.text.usage import as_usage
from support import free_port

CPU = torch.device("cpu")
TINY = TrainingSettings(width=16, cells=32, batch_words=150, epochs=4, learning_rate=0.02, dtype="float32")
SHORT = msgspec.structs.replace(TINY, epochs=1, max_tokens=600)
ECHOES = {"red": "apple", "blue": "ocean", "green": "frog", "white": "snow"}


def planted(count=1000):
    """The last word follows from the first, so only the forward model can see it coming."""
    return [f"{cue} means {ECHOES[cue]}" for cue in np.random.default_rng(0).choice(list(ECHOES), count)]


def spelled(sentence):
    table = torch.from_numpy(byte_table(sentence.split(), MAX_CHARACTERS))
    return torch.cat([table[:1], table[2:], table[1:2]])[None]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    trainer = training.Trainer(read_text(planted(), None, 0), TINY, CPU)
    trainer.train(Checkpoint(tmp_path_factory.mktemp("planted") / "checkpoint.pt", {}))
    return trainer


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "text.txt").write_text("\n\n".join(planted(200)))
    return find_corpus([tmp_path / "text.txt"])


@torch.no_grad()
def test_each_direction_predicts_only_what_its_own_side_gives_away(trained):
    model = trained.model
    for cue, echo in ECHOES.items():
        words = model.bilm.characters(spelled(f"{cue} means {echo}"))
        forward, backward = model.output(model.predicting_states(words))[:, 0].softmax(-1)
        assert forward[2, model.vocabulary.index(echo)] > 0.95
        assert backward[3, model.vocabulary.index(echo)] == pytest.approx(1 / 4, abs=0.06)
        assert backward[1, model.vocabulary.index(cue)] > 0.95
        assert forward[0, model.vocabulary.index(cue)] == pytest.approx(1 / 4, abs=0.06)
    # One of a sentence's four predictions is a choice of four. Anything lower would be a leak.
    assert trained.perplexity(trained.text.held_out) == pytest.approx([4 ** (1 / 4)] * 2, abs=0.02)


@torch.no_grad()
def test_the_saved_files_give_the_trainers_own_states_through_the_encoder(trained, tmp_path):
    save_language_model(trained.model, tmp_path)
    states = trained.model.bilm(spelled("green means naïveté"))
    for layer in range(3):
        (embedding,) = Encoder(str(tmp_path), [layer]).encode([as_usage("green [means] naïveté")])
        np.testing.assert_allclose(embedding.vector, states[layer][0, 2], atol=1e-5)
    torch.testing.assert_close(load_language_model(tmp_path).state_dict(), trained.model.state_dict())


@torch.no_grad()
def test_the_sampled_softmax_estimates_the_full_one():
    torch.manual_seed(0)
    model = LanguageModel(TINY.elmo_options(), [str(n) for n in range(3000)])
    inputs = (spelled("a b c")[0], torch.arange(5)[None], torch.tensor([[0, 7, 900, 2500, 1]]))
    assert model(*inputs)[0] == pytest.approx(math.log(3000), abs=0.5)
    torch.testing.assert_close(model(*inputs, sampled=True), model(*inputs), atol=0.05, rtol=0)


def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(corpus, tmp_path, monkeypatch):
    unbroken = train_bilm(corpus, tmp_path / "unbroken", SHORT, CPU)
    steps = []
    take_step = training.Trainer._step

    def step_then_die(self, network, batch, step, total):
        steps.append(step)
        take_step(self, network, batch, step, total)
        if steps == [0, 1, 2, 3]:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training.Trainer, "_step", step_then_die)
    with pytest.raises(KeyboardInterrupt):
        train_bilm(corpus, tmp_path / "killed", SHORT, CPU)
    resumed = train_bilm(corpus, tmp_path / "killed", SHORT, CPU)
    assert steps == [0, 1, 2, 3, 3, 4, 5]
    assert (resumed.forward, resumed.backward) == (unbroken.forward, unbroken.backward)
    with pytest.raises(AnchorlensError, match="differs in: cells"):
        train_bilm(corpus, tmp_path / "killed", msgspec.structs.replace(SHORT, cells=8), CPU)


def test_it_overwrites_no_other_files_and_refuses_too_little_text(corpus, tmp_path):
    with pytest.raises(AnchorlensError, match="holds other files"):
        train_bilm(corpus, tmp_path, SHORT, CPU)
    with pytest.raises(AnchorlensError, match="at least 100 sentences, and was given 10"):
        train_bilm(corpus, tmp_path / "out", msgspec.structs.replace(SHORT, max_tokens=30), CPU)
    assert not (tmp_path / "out").exists()


def test_processes_share_the_batches_and_none_is_held_out(monkeypatch):
    text = read_text(planted(), None, 0)
    shares = []
    for rank in range(2):
        monkeypatch.setattr(training, "process_rank", lambda rank=rank: (rank, 2))
        shares.append(training.Trainer(text, SHORT, CPU)._my_batches())
    assert len(shares[0]) == len(shares[1])
    assert sorted(np.concatenate(shares[0] + shares[1])) == sorted(text.training)
    assert not set(text.training) & set(text.held_out)


def test_two_processes_under_torchrun_average_their_gradients(corpus, tmp_path):
    address = ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *address, "-m", "anchorlens"]
    flags = ["--width=16", "--cells=32", "--batch-words=150", "--learning-rate=0.02", "--dtype=fp32", "--device=cpu"]
    command = ["train-bilm", corpus.files[0], "--out", tmp_path / "out", "--json", *flags]
    done = subprocess.run([*launch, *command], capture_output=True, check=True, timeout=300)

    # One process that takes both batches of each step as one.
    alone = training.Trainer(read_text(corpus.sentences(), None, 0), SHORT, CPU)
    batches = alone._my_batches()
    for step in range(3):
        alone._step(alone.model, np.concatenate(batches[2 * step : 2 * step + 2]), step, 3)
    record = msgspec.json.decode(done.stdout)
    assert [record["forward"], record["backward"]] == pytest.approx(alone.perplexity(alone.text.held_out), rel=1e-3)


def test_words_are_counted_without_punctuation_and_clitics():
    assert read_text(["Don't stop, Ada's well-known band!"] * 100, None, 0).count_words() == 90 * 6


def test_a_corrupt_checkpoint_is_refused_and_a_full_disk_is_named(corpus, tmp_path, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save = Checkpoint.save
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Checkpoint, "save", lambda *given: (save(*given), stop()))
    with pytest.raises(KeyboardInterrupt):
        train_bilm(corpus, tmp_path / "out", SHORT, CPU)
    checkpoint = max((tmp_path / "out").iterdir(), key=lambda path: path.stat().st_size)
    data = bytearray(checkpoint.read_bytes())
    data[len(data) // 2] ^= 0xFF
    checkpoint.write_bytes(data)
    with pytest.raises(AnchorlensError, match="is damaged"):
        train_bilm(corpus, tmp_path / "out", SHORT, CPU)
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(AnchorlensError, match="No space left"):
        train_bilm(corpus, tmp_path / "full", SHORT, CPU)
