"""From the trained network to the parser's ONNX graphs."""

import copy

import numpy as np
import torch
from torch import nn

from ...encoder.export import (
    SmallEmbedding,
    export_encoder,
    quantise_by_row,
    quantise_by_run,
    trace,
)
from ...encoder.training import tensors
from ...encoder.windows import encoder_inputs
from .examples import Example
from .network import Network, SharedEmbedding


@torch.no_grad()
def export(network: Network, role_table: np.ndarray, example: Example) -> dict[str, bytes]:
    """The graphs that `EncoderParser` runs, traced on an example that has a frame."""
    network = copy.deepcopy(network).cpu().eval()
    vectors = network.frames.vectors()
    frame_head = nn.Linear(vectors.shape[1], len(vectors))
    frame_head.weight.copy_(vectors @ network.frames.query.weight)
    frame_head.bias.copy_(vectors @ network.frames.query.bias)
    for name, child in network.roles.named_children():
        if isinstance(child, SharedEmbedding):
            setattr(network.roles, name, SmallEmbedding(child(torch.arange(len(child.members)))))

    pieces = tensors(encoder_inputs([example.window.inputs]))
    words = network.encoder(**pieces)[0]
    targets = words[[0, 0]]
    frames = torch.tensor([example.frames[0].frame] * 2)
    roles = {"words": words, "targets": targets, "frames": frames}
    roles["roles"] = torch.from_numpy(role_table)[frames]
    roles |= tensors(example.window.syntax([example.frames[0].target] * 2))
    priors = torch.zeros(2, example.features.shape[1])
    graphs = {
        "encoder": export_encoder(network.encoder, example.window.inputs),
        "targets": trace(network.targets, {"targets": targets, "priors": priors}),
        "frames": trace(frame_head, {"targets": targets}),
        "roles": trace(network.roles, roles, roles=2, paths=2, places=2),
    }
    quantise_by_row(graphs["frames"])
    graphs["roles"] = quantise_by_run(graphs["roles"])
    return {name: graph.SerializeToString() for name, graph in graphs.items()}
