"""From the PyTorch network to the graphs that ship."""

import copy
from collections.abc import Sequence

import torch

from research.prediction import network as parts
from research.prediction.batches import Batch
from spacy_scripts.encoder.export import SmallEmbedding, quantise_by_row, trace
from spacy_scripts.prediction.base import Predicate
from spacy_scripts.prediction.pretrained.network import Network

_EVENTS = ("words", "event_rows", "sentences", "participants", "entities")


@torch.no_grad()
def export(
    trained: parts.Network, example: Batch, features: Sequence[str], predicates: Sequence[Predicate]
) -> Network:
    """The network with int8 weights. A gap's answer does not depend on the others in its batch."""
    own = copy.deepcopy(trained).eval()
    own.terms.add_module("table", SmallEmbedding(own.terms.table.weight))
    terms = own.terms(*example.terms)
    answers = {"predicates": terms[example.predicates], "fillers": terms[example.fillers]}
    rows, fillers, _ = own.answers(**answers)
    inputs = {
        "terms": dict(zip(("features", "weights", "vectors"), example.terms, strict=True)),
        "answers": answers,
        "reader": {
            **{
                "terms": terms,
                "rows": rows,
                "fillers": fillers,
                "filler_terms": answers["fillers"],
            },
            **dict(zip(_EVENTS, example.events, strict=True)),
            **{"windows": example.windows, "questions": example.questions},
        },
    }
    graphs = {}
    for name, tensors in inputs.items():
        graph = trace(getattr(own, name).eval(), tensors)
        quantise_by_row(graph)
        graphs[name] = graph.SerializeToString()
    return Network(graphs, features, predicates)
