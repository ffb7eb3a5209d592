"""From PyTorch modules to ONNX graphs with int8 weights."""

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

from .network import EncoderNetwork
from .training import tensors
from .windows import Window, encoder_inputs

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which weights beyond 64 would overflow.
WEIGHT_LEVELS = 64


class SmallEmbedding(nn.Module):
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


def export_encoder(network: EncoderNetwork, example: Window) -> onnx.ModelProto:
    """The graph that `Encoder.encode` runs."""
    network = copy.deepcopy(network).eval()
    table = SmallEmbedding(network.embeddings.word_embeddings.weight.detach())
    network.embeddings.add_module("word_embeddings", table)
    graph = trace(network, tensors(encoder_inputs([example] * 2)), pieces=2, features=2, ends=2)
    quantise_by_row(graph)
    return graph


def trace(module: nn.Module, inputs: dict[str, Tensor], **free: int) -> onnx.ModelProto:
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


def quantise_by_run(model: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime's own dynamic quantisation, which suits a graph that runs on one sentence."""
    add_pre_process_metadata(model)  # The graph needs none, and this stops the advice to do it.
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.onnx"
        quantize_dynamic(model, path, ["MatMul", "LSTM"], per_channel=True, reduce_range=True)
        return onnx.load(path)


def quantise_by_row(model: onnx.ModelProto) -> None:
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
        if node.op_type not in ("MatMul", "Gemm") or node.input[1] not in weights:
            yield node
            return
        (x, w, *bias), (y,) = node.input, node.output
        matrix = numpy_helper.to_array(weights[w])
        if bias:  # PyTorch writes a linear layer over a matrix as Gemm, with transposed weights.
            matrix = matrix.T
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
        yield helper.make_node("Mul", [f"{y}.unit", f"{x}.scales"], [f"{y}.sum" if bias else y])
        if bias:
            yield helper.make_node("Add", [f"{y}.sum", *bias], [y])

    constant("step", np.array(1 / 127, np.float32))
    constant("zero", np.array(128, np.uint8))
    nodes = [copy.copy(new) for node in graph.node for new in rewritten(node)]
    graph.ClearField("node")
    graph.node.extend(nodes)
