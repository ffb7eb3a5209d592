"""Pretraining learns, and the exported graphs answer as the PyTorch network does."""

import numpy as np
import pytest
from synthetic import random_chains, told

from spacy_scripts.prediction.pretrained.examples import examples_of
from spacy_scripts.prediction.pretrained.network import Reader
from spacy_scripts.prediction.pretrained.terms import Meanings

torch = pytest.importorskip("torch")

from research.prediction.batches import Data  # noqa: E402
from research.prediction.examples import Situation, common_predicates, training_arrays  # noqa: E402
from research.prediction.export import export  # noqa: E402
from research.prediction.network import Network  # noqa: E402
from research.prediction.pretraining import losses, passes, scores  # noqa: E402


def test_the_exported_network_is_the_trained_one():
    meals = [told("sit guest", "order guest soup", "bring waiter soup", "eat guest soup")] * 8
    situations = [Situation("diner", meals), Situation("", random_chains(0))]
    predicates = common_predicates(situations)
    arrays, features = training_arrays(situations, predicates)
    data = Data(arrays)
    torch.manual_seed(0)
    network, meal = Network(len(features)), data.batch(np.arange(1))
    before = losses(network.eval(), meal)[0].item()
    *_, trained = passes(data, network, np.ones(len(data.situation)), 15)
    assert losses(trained, meal)[0].item() < before / 2

    graphs = export(trained, data.batch(np.array([0, 9])), features, predicates)
    meanings = Meanings.in_stories("diner", (event for chain in meals for event in chain.told))
    reader = Reader(graphs, meanings, predicates)
    found = examples_of(meals[0], reader.fillers, reader.rows)
    pairs = [(gap._replace(entity=each.entity), each.asked) for gap, own in found for each in own]
    gaps, asked = zip(*pairs, strict=True)
    expected = scores(trained, meal)[0].detach().numpy()
    np.testing.assert_allclose(reader.read(gaps, np.array(asked)).predicates, expected, atol=0.3)
