import pytest
import torch.distributed as dist

from anchorlens.anchors.distributed import join_process_group


def test_a_process_that_fails_exits_without_waiting_for_the_others(monkeypatch):
    destroyed = []
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "1")
    monkeypatch.setattr(dist, "init_process_group", lambda *_, **__: None)
    monkeypatch.setattr(dist, "get_rank", lambda: 1)
    monkeypatch.setattr(dist, "get_world_size", lambda: 2)
    monkeypatch.setattr(dist, "destroy_process_group", lambda: destroyed.append(True))
    with pytest.raises(ZeroDivisionError), join_process_group("cpu"):
        raise ZeroDivisionError
    assert destroyed == []
    with join_process_group("cpu"):
        pass
    assert destroyed == [True]
