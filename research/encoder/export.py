"""The trained story encoder in the form that ships."""

import numpy as np
import torch

from research.encoder.network import Network
from spacy_scripts.analysis.story_encoder import StoryEncoder
from spacy_scripts.encoder.export import export_encoder, quantise_by_row, trace
from spacy_scripts.encoder.model import Encoder
from spacy_scripts.encoder.windows import Vocabulary


class Unit(torch.nn.Sequential):
    """A projection whose vectors have length 1."""

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(super().forward(states))


@torch.no_grad()
def exported(network: Network, vocabulary: Vocabulary) -> StoryEncoder:
    """The network as ONNX graphs with int8 weights."""
    network.eval()
    states = torch.zeros(3, network.meaning.in_features)
    places = torch.from_numpy(np.arange(3))
    pairs = {"lefts": states, "rights": states.clone(), "left": places, "right": places.clone()}
    pairs["features"] = torch.zeros(3, 3, dtype=torch.long)
    heads = {
        "words": trace(network.words, {"states": states}),
        **{
            name: trace(Unit(part), {"states": states})
            for name, part in network.vectors.named_children()
        },
        "meaning": trace(network.meaning, {"states": states}),
        "arcs": trace(network.arcs, {"states": states, "heads": places}),
        "dep": trace(network.deps, pairs),
        "slot": trace(network.slots, pairs),
        "link": trace(network.links, pairs),
    }
    for graph in heads.values():
        quantise_by_row(graph)
    example = vocabulary.window(["We", "paid"], ["nsubj", "ROOT"], ["PRP", "VBD"])
    graphs = {"encoder": export_encoder(network.encoder, example), **heads}
    shipped = [*network.WORD_LAYERS, "dep", "slot"]
    return StoryEncoder(
        Encoder(vocabulary, {name: graph.SerializeToString() for name, graph in graphs.items()}),
        {layer: list(network.classes[layer]) for layer in shipped} | {"link": ["link"]},
        list(network.WORD_LAYERS),
    )
