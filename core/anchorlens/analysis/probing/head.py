"""The one head that every task uses."""

import torch
from torch import Tensor, nn

HIDDEN = 128
DROPOUT = 0.3


class ScalarMix(nn.Module):
    """ELMo's mix: gamma times a weighted mean of the layers. The weights are a softmax, so they sum to 1."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(()))

    @property
    def weights(self) -> Tensor:
        return self.scores.softmax(0)

    def forward(self, layers: Tensor) -> Tensor:
        return (self.gamma * self.weights) @ layers


class SpanHead(nn.Module):
    """Each span's static vector and mix go through a hidden layer, and a small classifier labels the result.

    With `mix_at_output`, a second mix joins that hidden layer's output too, as ELMo's did for some tasks.
    """

    def __init__(self, static: int, layers: int, width: int, spans: int, labels: int, mix_at_output: bool) -> None:
        super().__init__()
        self.input_mix = ScalarMix(layers)
        self.output_mix = ScalarMix(layers) if mix_at_output else None
        self.hidden = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(static + width, HIDDEN), nn.Tanh())
        span_width = HIDDEN + width if mix_at_output else HIDDEN
        joined_width = 4 * span_width if spans == 2 else span_width
        self.classifier = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(joined_width, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, labels)
        )

    def forward(self, static: Tensor, layers: Tensor) -> Tensor:
        """`static` is (example, span, width), and `layers` is (example, span, layer, width)."""
        spans = self.hidden(torch.cat([static, self.input_mix(layers)], -1))
        if self.output_mix is not None:
            spans = torch.cat([spans, self.output_mix(layers)], -1)
        if spans.shape[1] == 1:
            return self.classifier(spans[:, 0])
        first, second = spans.unbind(1)
        return self.classifier(torch.cat([first, second, first * second, (first - second).abs()], -1))
