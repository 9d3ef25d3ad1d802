"""A trained network as the two ONNX graphs that causal/tagger/network.py runs."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from ingaflow.causal.tagger.phrases import CONTENT_SLOTS, FUNCTION_SLOTS, TRAIT_SLOTS
from ingaflow.training.tagger.model import COMMON_WORDS, Tagger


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

    def linear(self, values: str, layer: nn.Linear) -> str:
        return self.node("Add", self.node("MatMul", values, self.weights(layer.weight.T)), self.weights(layer.bias))

    def flatten(self, values: str) -> str:
        return self.node("Reshape", values, self.constant(torch.tensor([0, 0, -1])))

    def lstm(self, values: str, layer: nn.LSTM) -> str:
        def gates(name: str) -> Tensor:  # PyTorch orders them input, forget, cell, output
            both = [getattr(layer, name + direction).chunk(4) for direction in ("_l0", "_l0_reverse")]
            return torch.stack([torch.cat([i, o, f, c]) for i, f, c, o in both])

        parameters = gates("weight_ih"), gates("weight_hh"), torch.cat([gates("bias_ih"), gates("bias_hh")], dim=1)
        inputs = values, *map(self.weights, parameters), "lengths"
        states = self.node("LSTM", *inputs, direction="bidirectional", hidden_size=layer.hidden_size)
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
        onnx.save(onnx.helper.make_model(graph, ir_version=9, opset_imports=[onnx.helper.make_opsetid("", 17)]), path)


def export(model: Tagger, folder: Path) -> None:
    with torch.no_grad():
        _trunk(model, folder / "trunk.onnx")
        _pair(model, folder / "pair.onnx")


def _trunk(model: Tagger, path: Path) -> None:
    graph = _Graph()
    features = graph.swap("features")
    columns = torch.arange(CONTENT_SLOTS + FUNCTION_SLOTS + TRAIT_SLOTS).split(
        [CONTENT_SLOTS, FUNCTION_SLOTS, TRAIT_SLOTS]
    )
    content, function, traits = (graph.node("Gather", features, graph.constant(each), axis=2) for each in columns)
    function = graph.node("Min", function, graph.constant(torch.tensor(COMMON_WORDS, dtype=torch.int32)))
    vectors = model.vectors + model.adjustments(torch.arange(len(model.vectors)).clamp(max=COMMON_WORDS))
    tables = (vectors, content), (model.functions.weight, function), (model.traits.weight, traits)
    parts = [graph.flatten(graph.node("Gather", graph.weights(table), numbers)) for table, numbers in tables]
    states = graph.linear(graph.node("Concat", *parts, axis=2), model.inputs)
    for number, layer in enumerate(model.trunk):
        assert isinstance(layer, nn.LSTM)
        read = graph.lstm(states, layer)
        states = graph.node("Add", states, read) if number else read
    outputs = [graph.swap(graph.linear(states, model.scores)), states, graph.linear(states, model.keys)]
    graph.save(path, {"features": onnx.TensorProto.INT32}, outputs)


def _pair(model: Tagger, path: Path) -> None:
    graph = _Graph()
    inputs = graph.node("Add", "keys", graph.linear("anchors", model.queries))
    inputs = graph.node("Add", inputs, graph.node("Gather", graph.weights(model.relations.weight), "relations"))
    scores = graph.swap(graph.linear(graph.lstm(inputs, model.pair), model.pointers))
    real = onnx.TensorProto.FLOAT
    graph.save(path, {"keys": real, "anchors": real, "relations": onnx.TensorProto.INT64}, [scores])
