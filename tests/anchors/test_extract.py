import errno
import json
import re
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
import torch
from filelock import FileLock
from torch.utils._python_dispatch import TorchDispatchMode

from anchorlens.anchors import encode
from anchorlens.anchors.distributed import ProcessGroup
from anchorlens.anchors.plan import make_plan
from anchorlens.anchors.run import CHECKPOINT, MOMENTS, PLAN, read_run
from anchorlens.anchors.sums import RunningSums
from anchorlens.datasets.corpus import find_corpus
from anchorlens.encoders.batching import BATCH_LIMITS
from anchorlens.encoders.encoder import Encoder
from anchorlens.errors import AnchorlensError
from anchorlens.io import stored as files
from anchorlens.io.files import LOCK
from anchorlens.vectors import paired_cosines
from support import free_port, run_failing, run_json
from support.models import FAMILIES, Plain, sentences

# The command with a checkpoint after every batch. Its first argument says after which one it is killed.
KILLED = """
import os, signal, sys
from anchorlens.anchors import encode
from anchorlens.cli.main import main

encode.ROUND_SECONDS = encode.ROUND_SHARE = 0
save, left = encode.write_arrays, [int(sys.argv[1])]
def save_then_die(*what):
    save(*what)
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
encode.write_arrays = save_then_die
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def command(tiny_model, corpus_file, tmp_path):
    """The tiny run's command, into a new folder."""
    flags = ["--words", "300", "--contexts", "5", "--dtype", "float32", "--device", "cpu"]
    return ["anchors", str(corpus_file), "--model", str(tiny_model()), "--out", str(tmp_path / "run"), *flags]


def assert_same_run(folder, expected_folder):
    found, expected = read_run(folder), read_run(expected_folder)
    assert found.words == expected.words
    assert found.manifest.totals == expected.manifest.totals
    for name in ("vectors", "contexts", "counts", "usage_mean", "usage_sd"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-4)
    for name, array in vars(expected.moments).items():
        np.testing.assert_allclose(getattr(found.moments, name), array, atol=1e-3 * np.abs(array).max())


def torchrun(*words):
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    return subprocess.run(
        [*launcher, f"--master-port={free_port()}", *words], capture_output=True, text=True, timeout=240
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_anchors_are_means_of_plain_vectors(tiny_model, tmp_path, capsys, monkeypatch, family):
    monkeypatch.setitem(encode.WINDOW_SENTENCES, "cpu", 4)
    monkeypatch.setattr(encode, "MAX_WORKERS", 1)
    lines = sentences()[:10]
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    flags = ["--out", tmp_path / "run", "--layers", "2-3", "--dtype", "fp32", "--no-echo"]
    result = run_json(capsys, "anchors", tmp_path / "corpus.txt", "--model", tiny_model(family), *flags)

    plain, usages = Plain(tiny_model(family)), defaultdict(list)
    for line in lines:
        for match in re.finditer(r"\w+", line):
            usages[match[0]].append(plain.vector(line, *match.span(), (2, 3)))
    run, every = read_run(tmp_path / "run"), np.concatenate(list(usages.values()))
    np.testing.assert_allclose(run.vectors, [np.mean(usages[word], 0) for word in run.words], atol=1e-4)
    np.testing.assert_allclose([run.usage_mean, run.usage_sd], [every.mean(0), every.std(0)], atol=1e-4)
    tokens = sum(len(plain.tokenizer(line)["input_ids"]) for line in lines)
    if plain.is_causal:  # nothing after the last word is run, and the first word is run again after a start token
        ends = [re.sub(r"\W+$", "", line) for line in lines] + [re.match(r"\w+", line)[0] for line in lines]
        tokens = len(lines) + sum(len(plain.tokenizer(text)["input_ids"]) for text in ends)
    assert result.pop("seconds") >= 0
    assert result == {"words": len(usages), "contexts": len(every), "tokens": tokens, "tokens_resumed": 0}


def test_the_token_budget_holds_even_when_sentences_outgrow_the_window(tiny_model, tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text("\n".join(["q x z j " * 25, *sentences()[:40]]))
    flags = ["--model", tiny_model(), "--out", tmp_path / "run", "--max-tokens", 5000]
    assert 0 < run_json(capsys, "anchors", tmp_path / "corpus.txt", *flags)["tokens"] <= 5000


def test_a_killed_run_resumes_to_the_same_anchors(command, tiny_run, tmp_path, capsys):
    killed = subprocess.run([sys.executable, "-c", KILLED, "3", *command], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert "not finished" in run_failing(capsys, "export", tmp_path / "run", "--out", tmp_path / "x")
    result = run_json(capsys, *command)
    assert 0 < result["tokens_resumed"] < result["tokens"]
    assert_same_run(tmp_path / "run", tiny_run)
    assert run_json(capsys, *command)["tokens_resumed"] == result["tokens"]
    assert {p.name for p in (tmp_path / "run").glob("[!.]*")} == {"run.json", "anchors.safetensors", MOMENTS}


def test_workers_that_tokenize_give_a_plain_runs_anchors(command, tiny_run, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(encode.WINDOW_SENTENCES, "cpu", 8)
    monkeypatch.setattr(encode, "process_count", lambda *_: 2)
    run_json(capsys, *command)
    assert_same_run(tmp_path / "run", tiny_run)


def test_two_processes_give_a_plain_runs_anchors(command, tiny_run, tmp_path):
    done = torchrun("-m", "anchorlens", *command, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tokens_resumed"] == 0
    assert_same_run(tmp_path / "run", tiny_run)


def test_two_processes_resume_and_are_resumed_by_one(command, tiny_run, tmp_path, capsys):
    (tmp_path / "killed.py").write_text(KILLED)
    reached = []
    for _ in range(2):
        assert torchrun(str(tmp_path / "killed.py"), "1", *command).returncode != 0
        reached.append(files.read_arrays(tmp_path / "run" / "checkpoint.safetensors")[1]["tokens"])
    assert 0 < reached[0] < reached[1] == run_json(capsys, *command)["tokens_resumed"]
    assert_same_run(tmp_path / "run", tiny_run)


def test_a_full_disk_leaves_the_last_checkpoint_whole(command, tiny_run, tmp_path, capsys, monkeypatch):
    save, written = files.save_file, []

    def fills_up(arrays, path, metadata):
        written.append(path)
        if len(written) > 3:
            path.write_bytes(b"half a file")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(arrays, path, metadata)

    with monkeypatch.context() as patch:
        patch.setattr(files, "save_file", fills_up)
        patch.setattr(encode, "ROUND_SECONDS", 0)
        patch.setattr(encode, "ROUND_SHARE", 0)
        assert "No space left on device" in run_failing(capsys, *command)
    assert not written[-1].exists()
    assert run_json(capsys, *command)["tokens_resumed"] > 0
    assert_same_run(tmp_path / "run", tiny_run)


def test_a_checkpoint_from_an_earlier_release_resumes_to_a_run_without_moments(
    command, tiny_run, tmp_path, capsys, monkeypatch
):
    def save_as_before_and_stop(sums):
        arrays = {"sums": sums.vectors.numpy(), "squares": sums.squares.numpy(), "done": sums.done}
        files.write_arrays(tmp_path / "run" / CHECKPOINT, arrays, {"tokens": sums.tokens})
        raise AnchorlensError("Stopped.")

    with monkeypatch.context() as patch:
        patch.setattr(RunningSums, "snapshot", save_as_before_and_stop)
        patch.setattr(encode, "ROUND_SECONDS", 0)
        assert "Stopped" in run_failing(capsys, *command)
    assert run_json(capsys, *command)["tokens_resumed"] > 0
    run = read_run(tmp_path / "run")
    assert run.moments is None
    np.testing.assert_allclose(run.vectors, read_run(tiny_run).vectors, atol=1e-4)


def test_a_changed_corpus_or_setting_is_refused(command, tmp_path, capsys):
    run_json(capsys, *command)
    assert "contexts was 5 and is now 6" in run_failing(capsys, *["6" if w == "5" else w for w in command])
    assert "--contexts is given twice" in run_failing(capsys, *command, "--contexts", "6")
    assert "layers was [3, 4] and is now [1]" in run_failing(capsys, *command, "--layers", "1")
    (tmp_path / "other.txt").write_text("Another corpus.")
    assert "corpus has changed" in run_failing(capsys, "anchors", tmp_path / "other.txt", *command[2:])


def test_a_folder_in_use_is_left_alone(command, tmp_path, capsys):
    (tmp_path / "run").mkdir()
    with FileLock(tmp_path / "run" / LOCK):
        assert "Another process" in run_failing(capsys, *command)
    (tmp_path / "run" / "thesis.txt").write_text("mine")
    assert "not an anchor run" in run_failing(capsys, *command)


def empty_sums(encoder, corpus_file):
    plan = make_plan(find_corpus([corpus_file]), 300, 5)
    return plan, RunningSums.empty(plan, encoder.width, encoder.device)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_gpus_batches_read_nothing_back_from_the_device(tiny_model, corpus_file, family):
    """These are the operations that would make the host wait for a GPU."""
    seen = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            seen.append(operation.__name__.split(".")[0])
            return operation(*args, **(kwargs or {}))

    encoder = Encoder(str(tiny_model(family)), device="cpu")
    encoder.batch_limits = replace(BATCH_LIMITS["cuda"], tokens=128)
    plan, sums = empty_sums(encoder, corpus_file)
    with Watch():
        batches = len(list(encode.add_batches(plan, encoder, sums, np.arange(20))))
    assert seen.count("index_add_") == 5 * batches > 5
    assert not {"item", "_local_scalar_dense", "is_nonzero", "nonzero", "equal", "masked_select"} & set(seen)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("dtype", ["float32", "float16", "auto"])
def test_a_gpu_gives_the_cpus_anchors_without_waiting(tiny_model, tiny_run, corpus_file, dtype):
    encoder = Encoder(str(tiny_model()), device="cuda", dtype=dtype)
    plan, sums = empty_sums(encoder, corpus_file)
    torch.cuda.set_sync_debug_mode("error")
    try:
        list(encode.add_batches(plan, encoder, sums, np.arange(50)))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    encode.encode_plan(plan, encoder, sums, ProcessGroup(encoder.device))
    found, expected = sums.finish(plan, read_run(tiny_run).manifest).vectors, read_run(tiny_run).vectors
    assert paired_cosines(found - expected.mean(0), expected - expected.mean(0)).mean() >= 0.995


def test_sentences_that_a_kill_left_in_a_finished_run_go_when_it_is_next_opened(tiny_run, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    (run / PLAN).write_text("A private sentence.")
    read_run(run)
    assert not (run / PLAN).exists()
