"""From the PyTorch network to ONNX graphs with int8 weights."""

import copy
import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata
from torch import Tensor, nn

from .examples import Example, Teacher, tensors
from .inputs import encoder_inputs, role_inputs
from .network import Network, SharedEmbedding

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which weights beyond 64 would overflow.
WEIGHT_LEVELS = 64


class _SmallEmbedding(nn.Module):
    """A table of vectors as int8, with a scale for each row."""

    values: Tensor
    scales: Tensor

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        scales = vectors.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("values", (vectors / scales).round().to(torch.int8))
        self.register_buffer("scales", scales)

    def forward(self, items: Tensor) -> Tensor:
        return self.values[items].float() * self.scales[items]


@torch.no_grad()
def export(network: Network, teacher: Teacher, example: Example) -> dict[str, bytes]:
    """The graphs that `EncoderParser` runs, traced on an example that has a frame."""
    network = copy.deepcopy(network).eval()
    vectors = network.frames.vectors()
    frame_head = nn.Linear(vectors.shape[1], len(vectors))
    frame_head.weight.copy_(vectors @ network.frames.query.weight)
    frame_head.bias.copy_(vectors @ network.frames.query.bias)
    for module in (network.encoder.embeddings, network.roles):
        for name, child in module.named_children():
            if isinstance(child, SharedEmbedding):
                setattr(module, name, _SmallEmbedding(child(torch.arange(len(child.members)))))
            elif name == "word_embeddings":
                setattr(module, name, _SmallEmbedding(child.get_parameter("weight")))

    pieces = tensors(encoder_inputs([example.window] * 2))
    words = network.encoder(**pieces)[0]
    targets = words[[0, 0]]
    frames = torch.tensor([example.frames[0].frame] * 2)
    roles = {"words": words, "targets": targets, "frames": frames}
    roles["roles"] = torch.from_numpy(teacher.role_table)[frames]
    roles |= tensors(role_inputs(example.window.tree, [example.frames[0].target] * 2))
    priors = torch.zeros(2, example.priors.shape[1])
    graphs = {
        "encoder": _trace(network.encoder, pieces, pieces=2, features=2, ends=2),
        "targets": _trace(network.targets, {"targets": targets, "priors": priors}),
        "frames": _trace(frame_head, {"targets": targets}),
        "roles": _trace(network.roles, roles, roles=2, paths=2, places=2),
    }
    _quantise_by_row(graphs["encoder"])
    graphs["roles"] = _quantise_by_run(graphs["roles"])
    return {name: graph.SerializeToString() for name, graph in graphs.items()}


def _trace(module: nn.Module, inputs: dict[str, Tensor], **free: int) -> onnx.ModelProto:
    """`free` says how many leading axes of an input vary in size, where that is not one."""
    axes = {name: {axis: f"{name}_{axis}" for axis in range(free.get(name, 1))} for name in inputs}
    file: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module, tuple(inputs.values()), file, input_names=list(inputs), dynamic_axes=axes,
            opset_version=17, dynamo=False,
        )  # fmt: skip
    return onnx.load_from_string(file.getvalue())


def _quantise_by_run(model: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime's own dynamic quantisation, which suits a graph that runs on one sentence."""
    add_pre_process_metadata(model)  # The graph needs none, and this stops the advice to do it.
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        quantize_dynamic(model, path, ["MatMul", "LSTM"], per_channel=True, reduce_range=True)
        return onnx.load(path)


def _quantise_by_row(model: onnx.ModelProto) -> None:
    """Make each product with a matrix of weights an integer one.

    Every row of the other side, which is one word piece, gets a scale of its own. The usual
    dynamic quantisation has one scale for the batch, so sentences would affect each other.
    """
    graph = model.graph
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    weights = {tensor.name: tensor for tensor in graph.initializer}
    done: set[str] = set()

    def constant(name: str, value: np.ndarray) -> None:
        graph.initializer.append(numpy_helper.from_array(value, name))

    def rewritten(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            yield node
            return
        (x, w), (y,) = node.input, node.output
        matrix = numpy_helper.to_array(weights[w])
        scales = np.maximum(abs(matrix).max(axis=0), 1e-8) / WEIGHT_LEVELS
        graph.initializer.remove(weights[w])
        constant(f"{w}.int8", (matrix / scales).round().astype(np.int8))
        constant(f"{w}.scales", scales)
        if x not in done:
            done.add(x)
            yield helper.make_node("Abs", [x], [f"{x}.size"])
            yield helper.make_node("ReduceMax", [f"{x}.size"], [f"{x}.scales"], axes=[-1])
            yield helper.make_node("Div", [x, f"{x}.scales"], [f"{x}.unit"])
            yield helper.make_node("QuantizeLinear", [f"{x}.unit", "step", "zero"], [f"{x}.uint8"])
        yield helper.make_node(
            "MatMulIntegerToFloat", [f"{x}.uint8", f"{w}.int8", "step", f"{w}.scales", "zero"],
            [f"{y}.unit"], domain="com.microsoft",
        )  # fmt: skip
        yield helper.make_node("Mul", [f"{y}.unit", f"{x}.scales"], [y])

    constant("step", np.array(1 / 127, np.float32))
    constant("zero", np.array(128, np.uint8))
    nodes = [copy.copy(new) for node in graph.node for new in rewritten(node)]
    graph.ClearField("node")
    graph.node.extend(nodes)
