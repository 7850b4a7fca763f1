import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

import anchorlens
from anchorlens import AnchorlensError
from anchorlens.io.stored import read_arrays, write_arrays
from anchorlens.transform import Preparation, fit_prepared

STORED = Path(__file__).parent / "stored" / "transform-v1.safetensors"


def fitted(guide_width=6, alpha=0.5):
    rng = np.random.default_rng(0)
    anchors = rng.normal(3, np.arange(1, 13), size=(200, 12))
    prepare = Preparation.standardised(anchors, anchors.mean(0), anchors.std(0))
    return fit_prepared(prepare, anchors, rng.normal(size=(200, guide_width)), alpha)


VECTORS = np.random.default_rng(1).normal(3, 5, size=(4, 5, 12)).astype(np.float32)


@pytest.mark.parametrize("guide_width", [6, 12, 20])
@pytest.mark.parametrize("alpha", [0, 0.3, 1])
def test_the_file_and_the_module_give_what_after_gives(tmp_path, guide_width, alpha):
    transform = replace(fitted(guide_width, alpha), origin={"layers": [1, 2]})
    transform.save(tmp_path / "t.safetensors")
    loaded = anchorlens.load_transform(str(tmp_path / "t.safetensors"))
    assert np.array_equal(loaded.after(VECTORS), transform.after(VECTORS))
    assert loaded.origin == {"layers": [1, 2]}
    assert np.allclose(loaded.to_torch()(torch.from_numpy(VECTORS)), transform.after(VECTORS), atol=1e-5)


def test_gradients_pass_through_the_module_and_leave_it_alone():
    module = fitted().to_torch()
    assert torch.autograd.gradcheck(module, torch.tensor(VECTORS[0], dtype=torch.float64, requires_grad=True))
    assert not list(module.parameters())


def test_the_module_keeps_the_number_type_and_follows_the_device():
    module = fitted().to_torch()
    assert module(torch.from_numpy(VECTORS).bfloat16()).dtype == torch.bfloat16
    assert module.to("meta")(torch.empty(3, 12, device="meta")).shape == (3, 12)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")
def test_the_module_on_a_gpu():
    after = fitted().to_torch().cuda()(torch.from_numpy(VECTORS).cuda())
    assert np.allclose(after.cpu(), fitted().after(VECTORS), atol=1e-5)


def test_version_1_opens_without_torch():
    assert np.allclose(anchorlens.load_transform(STORED).after(VECTORS), fitted().after(VECTORS), atol=1e-6)
    code = f"import anchorlens, sys; anchorlens.load_transform({str(STORED)!r}); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_other_files_are_named_as_such(tmp_path):
    arrays, notes = read_arrays(STORED)
    save_file({"weight": np.ones(3)}, tmp_path / "model")
    (tmp_path / "cut").write_bytes(STORED.read_bytes()[:-9])
    write_arrays(tmp_path / "misshapen", arrays | {"centre": np.ones(3)}, notes)
    write_arrays(tmp_path / "newer", arrays, notes | {"version": 2})
    for name in ("model", "cut", "misshapen"):
        with pytest.raises(AnchorlensError, match="not a saved transform"):
            anchorlens.load_transform(tmp_path / name)
    with pytest.raises(AnchorlensError, match="Upgrade"):
        anchorlens.load_transform(tmp_path / "newer")
    with pytest.raises(AnchorlensError, match="no file"):
        anchorlens.load_transform(tmp_path)
