"""ELMo's bidirectional language model (Peters et al. 2018), on the published weights as they are laid out.

It keeps no state between sentences. The original carries its LSTM state from each sentence to the next.
"""

from collections.abc import Callable, Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Weights = Callable[..., Tensor]  # takes a name and the shape that it must have


def _linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(1, 1, bias=False)
    layer.in_features, layer.out_features = weight.shape
    layer.weight = nn.Parameter(weight.T.contiguous())
    layer.bias = None if bias is None else nn.Parameter(bias)  # type: ignore[assignment]
    return layer


class Highway(nn.Module):
    def __init__(self, name: str, width: int, weights: Weights) -> None:
        super().__init__()
        self.name = name
        self.gate = _linear(weights(f"{name}/W_carry", width, width), weights(f"{name}/b_carry", width))
        self.transform = _linear(weights(f"{name}/W_transform", width, width), weights(f"{name}/b_transform", width))

    def forward(self, x: Tensor) -> Tensor:
        return torch.lerp(x, torch.relu(self.transform(x)), torch.sigmoid(self.gate(x)))

    def published(self) -> dict[str, Tensor]:
        return {
            f"{self.name}/W_carry": self.gate.weight.T,
            f"{self.name}/b_carry": self.gate.bias,
            f"{self.name}/W_transform": self.transform.weight.T,
            f"{self.name}/b_transform": self.transform.bias,
        }


class CharacterCNN(nn.Module):
    """A word's vector from its bytes: convolutions, highway layers and a projection."""

    def __init__(self, options: Mapping[str, Any], width: int, weights: Weights) -> None:
        super().__init__()
        size = options["embedding"]["dim"]
        total = sum(count for _, count in options["filters"])
        self.activation = {"relu": torch.relu, "tanh": torch.tanh}[options["activation"]]
        self.table = nn.Embedding.from_pretrained(weights("char_embed", 261, size), freeze=False)
        self.filters = nn.ModuleList()
        for n, (span, count) in enumerate(options["filters"]):
            kernel = weights(f"CNN/W_cnn_{n}", 1, span, size, count)[0].permute(2, 1, 0)
            convolution = nn.Conv1d(size, count, span)
            convolution.load_state_dict({"weight": kernel, "bias": weights(f"CNN/b_cnn_{n}", count)})
            self.filters.append(convolution)
        self.highways = nn.Sequential()
        for n in range(options["n_highway"]):
            self.highways.append(Highway(f"CNN_high_{n}", total, weights))
        self.project = _linear(weights("CNN_proj/W_proj", total, width), weights("CNN_proj/b_proj", width))

    def forward(self, codes: Tensor) -> Tensor:
        letters = self.table(codes.flatten(0, 1)).transpose(1, 2)
        pooled = torch.cat([convolution(letters).max(-1).values for convolution in self.filters], 1)
        words = self.project(self.highways(self.activation(pooled)))
        return words.unflatten(0, codes.shape[:2])

    def published(self) -> dict[str, Tensor]:
        weights = {
            "char_embed": self.table.weight,
            "CNN_proj/W_proj": self.project.weight.T,
            "CNN_proj/b_proj": self.project.bias,
        }
        for n, convolution in enumerate(self.filters):
            weights[f"CNN/W_cnn_{n}"] = convolution.get_parameter("weight").permute(2, 1, 0)[None]
            weights[f"CNN/b_cnn_{n}"] = convolution.get_parameter("bias")
        return weights


class Lstm(nn.Module):
    """One layer, one way, with a projection and clipping, which torch's own LSTM lacks."""

    def __init__(self, options: Mapping[str, Any], name: str, weights: Weights) -> None:
        super().__init__()
        self.name = name
        width = options["projection_dim"]
        cells = options["dim"]
        gates = weights(f"{name}/W_0", 2 * width, 4 * cells)
        self.from_input = _linear(gates[:width], weights(f"{name}/B", 4 * cells))
        self.from_state = _linear(gates[width:])
        self.project = _linear(weights(f"{name}/W_P_0", cells, width))
        self.cell_clip = options.get("cell_clip") or torch.inf
        self.state_clip = options.get("proj_clip") or torch.inf

    def forward(self, x: Tensor) -> Tensor:
        state = torch.zeros_like(x[:, 0])
        cell = x.new_zeros(())
        states = []
        for step_input in self.from_input(x).unbind(1):
            # TensorFlow's order of gates, and its forget bias of 1.
            input_gate, candidate, forget_gate, output_gate = (step_input + self.from_state(state)).chunk(4, 1)
            cell = torch.sigmoid(forget_gate + 1) * cell + torch.sigmoid(input_gate) * torch.tanh(candidate)
            cell = functional.hardtanh(cell, -self.cell_clip, self.cell_clip)
            state = self.project(torch.sigmoid(output_gate) * torch.tanh(cell))
            state = functional.hardtanh(state, -self.state_clip, self.state_clip)
            states.append(state)
        return torch.stack(states, 1)

    def published(self) -> dict[str, Tensor]:
        return {
            f"{self.name}/W_0": torch.cat([self.from_input.weight.T, self.from_state.weight.T]),
            f"{self.name}/B": self.from_input.bias,
            f"{self.name}/W_P_0": self.project.weight.T,
        }


class BiLM(nn.Module):
    def __init__(self, options: Mapping[str, Any], weights: Weights) -> None:
        super().__init__()
        lstm = options["lstm"]
        self.skip_connections = lstm.get("use_skip_connections", False)
        self.characters = CharacterCNN(options["char_cnn"], lstm["projection_dim"], weights)
        self.forwards = nn.ModuleList()
        self.backwards = nn.ModuleList()
        for n in range(lstm["n_layers"]):
            self.forwards.append(Lstm(lstm, f"RNN_0/RNN/MultiRNNCell/Cell{n}/LSTMCell", weights))
            self.backwards.append(Lstm(lstm, f"RNN_1/RNN/MultiRNNCell/Cell{n}/LSTMCell", weights))

    def forward(self, codes: Tensor, mask: Tensor | None = None) -> list[Tensor]:
        """Every layer's states, forward and backward side by side. Layer 0 is the words twice."""
        return self.read(self.characters(codes), mask)

    def read(self, words: Tensor, mask: Tensor | None = None) -> list[Tensor]:
        """The same, from the vectors that the character CNN gave."""
        positions = torch.arange(words.shape[1], device=words.device)
        lengths = words.shape[1] if mask is None else mask.sum(1, keepdim=True)
        # Each sentence is reversed within its own length, so padding always comes last.
        reverse = functional.relu(lengths - 1 - positions)[..., None].expand_as(words)
        forward_states = self._run(self.forwards, words)
        backward_states = self._run(self.backwards, words.gather(1, reverse))
        layers = []
        for forward, backward in zip(forward_states, backward_states, strict=True):
            layers.append(torch.cat([forward, backward.gather(1, reverse)], -1))
        return layers

    def published(self) -> dict[str, Tensor]:
        """Every weight, with the name and shape that it has in ELMo's published file."""
        weights: dict[str, Tensor] = {}
        for part in self.modules():
            if isinstance(part, CharacterCNN | Highway | Lstm):
                weights |= part.published()
        return weights

    def _run(self, layers: nn.ModuleList, words: Tensor) -> list[Tensor]:
        states = [words]
        for depth, layer in enumerate(layers):
            output = layer(states[-1])
            if depth > 0 and self.skip_connections:
                output = output + states[-1]
            states.append(output)
        return states
