"""A trained network as the two ONNX graphs that causal/tagger/network.py runs.

The LSTMs use 8-bit arithmetic, which halves their time. ONNX Runtime scales their inputs and states by the least and
greatest value in the batch, so a sentence's result would depend on its neighbours. Two extra columns, the *pins*,
always hold the ends of the possible range, which makes the scale the same for every batch.
"""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from ingaflow.causal.tagger.phrases import SLOTS
from ingaflow.training.tagger.model import COMMON_WORDS, Tagger

_PINS = torch.tensor([1.0, -1.0])
_RANGE = 8.0  # inputs of an LSTM that no other LSTM made are clipped to this
_SATURATED = 30.0
# ONNX Runtime's sigmoid and tanh pass 1 by a bit or two, most of all at these points. No unit may pass the pins.
_HIGHEST_SIGMOID, _HIGHEST_TANH = 17.763828, 8.47554
_LARGEST_WEIGHT = 63  # with more, sums overflow on processors without VNNI
_CONTRIB = "com.microsoft"


def _past_pins(weights: Tensor, directions: int) -> Tensor:
    """Weights for an input that has pins after each direction's values, which they ignore."""
    return nn.functional.pad(weights.unflatten(-1, (directions, -1)), (0, len(_PINS))).flatten(-2)


def _to_pins(weights: Tensor, bias: Tensor, level: float) -> tuple[Tensor, Tensor]:
    """A linear layer with two more outputs, which are constant."""
    return nn.functional.pad(weights, (0, 0, 0, len(_PINS))), torch.cat([bias, _PINS * level])


class _Graph:
    """Writes nodes in order. Weights are stored in half precision and widened once, on loading."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(operator, inputs, [name], **attributes))  # type: ignore[arg-type]
        return name

    def constant(self, values: Tensor) -> str:
        self._tensors.append(onnx.numpy_helper.from_array(values.detach().numpy(), f"t{len(self._tensors)}"))
        return self._tensors[-1].name

    def weights(self, values: Tensor) -> str:
        return self.node("Cast", self.constant(values.half()), to=onnx.TensorProto.FLOAT)

    def linear(self, values: str, weights: Tensor, bias: Tensor) -> str:
        return self.node("Add", self.node("MatMul", values, self.weights(weights.T)), self.weights(bias))

    def from_states(self, states: str, layer: nn.Linear) -> str:
        return self.linear(states, _past_pins(layer.weight, 2), layer.bias)

    def clip(self, values: str) -> str:
        return self.node("Clip", values, *(self.constant(torch.tensor(end)) for end in (-_RANGE, _RANGE)))

    def flatten(self, values: str) -> str:
        return self.node("Reshape", values, self.constant(torch.tensor([0, 0, -1])))

    def lstm(self, values: str, layer: nn.LSTM, directions_in: int) -> str:
        """Each direction gains two units that stay at 1 and -1, whatever they read."""

        def gates(
            name: str,
        ) -> Tensor:  # [direction, gate, unit, ...]; PyTorch orders gates input, forget, cell, output
            both = torch.stack([getattr(layer, f"{name}_l0{way}").unflatten(0, (4, -1)) for way in ("", "_reverse")])
            return torch.cat([both, torch.zeros_like(both[:, :, :2])], dim=2)[:, [0, 3, 1, 2]]

        def quantised(weights: Tensor) -> tuple[str, str, str]:
            weights = weights.flatten(1, 2)
            scales = weights.abs().amax(dim=2).clamp(min=1e-6) / _LARGEST_WEIGHT
            steps = (weights / scales[..., None]).round().to(torch.int8).transpose(1, 2).contiguous()
            return (
                self.constant(steps),
                self.constant(scales),
                self.constant(torch.zeros_like(scales, dtype=torch.int8)),
            )

        bias = gates("bias_ih") + gates("bias_hh")
        bias[:, :, -2:] = torch.tensor([-_SATURATED, _HIGHEST_SIGMOID, _SATURATED, 0])[:, None]
        ends = torch.cat([torch.zeros(layer.hidden_size), _PINS]).expand(2, 1, -1)
        batch = self.node(
            "Concat",
            self.constant(torch.tensor([1])),
            self.node("Shape", "lengths"),
            self.constant(torch.tensor([1])),
            axis=0,
        )
        first_states = (
            self.node("Expand", self.constant(each.contiguous()), batch) for each in (ends, ends * _HIGHEST_TANH)
        )
        reading, *reading_scale = quantised(_past_pins(gates("weight_ih"), directions_in))
        memory, *memory_scale = quantised(_past_pins(gates("weight_hh"), 1))
        biases = self.constant(torch.cat([bias, torch.zeros_like(bias)], dim=1).flatten(1))
        inputs = values, reading, memory, biases, "lengths", *first_states, "", *reading_scale, *memory_scale
        states = self.node(
            "DynamicQuantizeLSTM",
            *inputs,
            domain=_CONTRIB,
            direction="bidirectional",
            hidden_size=layer.hidden_size + 2,
        )
        return self.flatten(self.node("Transpose", states, perm=[0, 2, 1, 3]))

    def swap(self, values: str) -> str:
        """Sentences first, or phrases first as ONNX's LSTM wants them."""
        return self.node("Transpose", values, perm=[1, 0, 2])

    def save(self, path: Path, inputs: dict[str, int], outputs: list[str]) -> None:
        declare = onnx.helper.make_tensor_value_info
        graph = onnx.helper.make_graph(
            self._nodes,
            path.stem,
            [declare(name, kind, None) for name, kind in {**inputs, "lengths": onnx.TensorProto.INT32}.items()],
            [declare(name, onnx.TensorProto.FLOAT, None) for name in outputs],
            self._tensors,
        )
        opsets = onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid(_CONTRIB, 1)
        onnx.save(onnx.helper.make_model(graph, ir_version=9, opset_imports=opsets), path)


def export(model: Tagger, folder: Path) -> None:
    with torch.no_grad():
        _trunk(model, folder / "trunk.onnx")
        _pair(model, folder / "pair.onnx")


def _trunk(model: Tagger, path: Path) -> None:
    graph = _Graph()
    features = graph.swap("features")
    content, function, traits, frames = (
        graph.node("Gather", features, graph.constant(each), axis=2) for each in torch.arange(sum(SLOTS)).split(SLOTS)
    )
    function = graph.node("Min", function, graph.constant(torch.tensor(COMMON_WORDS, dtype=torch.int32)))
    vectors = model.words(torch.arange(len(model.vectors)))
    tables = (
        (vectors, content),
        (model.functions.weight, function),
        (model.traits.weight, traits),
        (model.frames(vectors), frames),
    )
    parts = [graph.flatten(graph.node("Gather", graph.weights(table), numbers)) for table, numbers in tables]
    inputs = graph.node("Concat", *parts, axis=2)
    states = graph.clip(graph.linear(inputs, *_to_pins(model.inputs.weight, model.inputs.bias, _RANGE)))
    for number, layer in enumerate(model.trunk):
        assert isinstance(layer, nn.LSTM)
        read = graph.lstm(states, layer, 2 if number else 1)
        states = graph.node("Add", states, read) if number else read
    keys = graph.linear(states, *_to_pins(_past_pins(model.keys.weight, 2), model.keys.bias, _RANGE))
    outputs = [graph.swap(graph.from_states(states, model.scores)), states, keys]
    graph.save(path, {"features": onnx.TensorProto.INT32}, outputs)


def _pair(model: Tagger, path: Path) -> None:
    graph = _Graph()
    queries = graph.linear("anchors", *_to_pins(_past_pins(model.queries.weight, 2), model.queries.bias, 0))
    relations = graph.node("Gather", graph.weights(_past_pins(model.relations.weight, 1)), "relations")
    inputs = graph.clip(graph.node("Add", graph.node("Add", "keys", queries), relations))
    scores = graph.swap(graph.from_states(graph.lstm(inputs, model.pair, 1), model.pointers))
    real = onnx.TensorProto.FLOAT
    graph.save(path, {"keys": real, "anchors": real, "relations": onnx.TensorProto.INT64}, [scores])
