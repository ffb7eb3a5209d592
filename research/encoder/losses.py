"""How far the network is from a passage's labels, head by head."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from research.encoder.network import Network
from research.encoder.passages import UNKNOWN, Passage
from research.encoder.texts import THIRD_PERSON
from spacy_scripts.analysis.pairs import LINK_REACH, SLOT_REACH, Pairs, Syntax
from spacy_scripts.encoder.network import NEVER
from spacy_scripts.encoder.training import tensors
from spacy_scripts.encoder.windows import Vocabulary
from spacy_scripts.participants.learned.vectors import bag_vectors

# Each loss is a sum over its items. The weights make the rarer items count; they were not tuned.
WEIGHTS = {"pos": 0.3, "tag": 0.3, "kind": 1, "subject": 1, "happened": 3, "arc": 0.6, "dep": 0.4}
WEIGHTS |= {"slot": 2, "link": 1.5, "referent": 3, "meaning": 6, "participant": 1, "step": 1}
WEIGHTS |= {"is participant": 0.3, "is step": 0.7}
_NOMINAL = ["NOUN", "PROPN", "PRON", "NUM"]
_COSINE_SCALE = 10

Losses = Iterator[tuple[str, Tensor]]


class WindowLosses:
    """The losses of one window, from its word states."""

    def __init__(
        self, network: Network, vocabulary: Vocabulary, passage: Passage, states: Tensor
    ) -> None:
        self.network, self.passage, self.states = network, passage, states
        self.columns = columns = passage.columns
        self.words = words = np.arange(len(passage))
        heads = words + columns["head"]
        self.syntax = Syntax(
            np.where((heads >= 0) & (heads < len(words)), heads, words),
            np.array([vocabulary.labels.get(dep, 0) for dep in columns["dep"]]),
            columns["sentence"],
            np.unique(columns["lemma"], return_inverse=True)[1],
        )
        self.is_nominal = np.isin(columns["pos"], _NOMINAL)

    def __iter__(self) -> Losses:
        for part in (self._words, self._parse, self._slots, self._links, self._vectors):
            yield from part()

    def _gold(self, layer: str, prefix: str = "") -> Tensor:
        numbers = {name: n for n, name in enumerate(self.network.classes[layer])}
        labels = self.columns[f"gold {layer}"]
        return torch.tensor(
            [UNKNOWN if one is None else numbers.get(prefix + one, UNKNOWN) for one in labels]
        )

    def _pairs(self, head: torch.nn.Module, pairs: Pairs) -> Tensor:
        states = self.states[pairs.lefts], self.states[pairs.rights]
        return head(*states, **tensors(pairs.inputs(self.syntax)))

    def _words(self) -> Losses:
        network, columns = self.network, self.columns
        if not any(name in columns for name in ("gold pos", "gold participant")):
            return
        sizes = [len(network.classes[layer]) for layer in network.WORD_LAYERS]
        for layer, scores in zip(
            network.WORD_LAYERS, network.words(self.states).split(sizes, 1), strict=True
        ):
            if f"gold {layer}" in columns:
                yield layer, _cross_entropy(scores, self._gold(layer))
            elif layer == "happened":
                yield layer, _binary(scores, columns[layer])
            elif (
                labels := columns.get(layer.replace("is ", "gold "))
            ) is not None and layer.startswith("is "):
                yield (
                    layer,
                    _binary(
                        scores, np.array([UNKNOWN if one is None else bool(one) for one in labels])
                    ),
                )

    def _parse(self) -> Losses:
        if "gold dep" in self.columns:
            heads = np.nan_to_num(self.words + self.columns["gold head"], nan=UNKNOWN).astype(int)
            known = (heads >= 0) & (heads < len(heads))
            arcs = self.network.arcs(self.states, torch.from_numpy(self.syntax.heads))
            yield "arc", -arcs[self.words[known], heads[known]].sum()
            deps = self._pairs(
                self.network.deps, Pairs.arcs(self.words, np.where(known, heads, self.words))
            )
            yield "dep", _cross_entropy(deps[known], self._gold("dep")[known])

    def _slots(self) -> Losses:
        if self.columns["is predicate"].any():
            candidates = self.is_nominal | np.isin(self.columns["gold pos"], _NOMINAL)
            candidates |= np.isin(self.columns["gold dep"], ["nsubj", "nsubjpass", "dobj"])
            predicates = self.words[self.columns["is predicate"]]
            pairs = Pairs.within(predicates, self.words[candidates], SLOT_REACH, SLOT_REACH)
            gold = np.zeros((len(self.words), len(self.words)), int)
            for predicate, argument, slot in self.passage.slots:
                if 0 <= argument < len(gold):
                    gold[predicate, argument] = self.network.classes["slot"].index(slot)
            scores = self._pairs(self.network.slots, pairs)
            yield "slot", _cross_entropy(scores, torch.from_numpy(gold[pairs.words()]))

    def _links(self) -> Losses:
        """The marginal likelihood of an anaphor's antecedents. One with none links to itself."""
        columns, entities = self.columns, self.columns["entity"]
        anaphors = self.words[columns["is anaphor"]]
        if not len(anaphors):
            return
        is_group = (columns["dep"] == "cc") & self.is_nominal[self.syntax.heads]
        # An unlabeled pronoun may well be a right antecedent, so it is not offered as a wrong one.
        is_third = np.array([text.lower() in THIRD_PERSON for text in columns["text"]])
        candidates = (self.is_nominal & ~is_third) | is_group | (entities != UNKNOWN)
        pairs = Pairs.within(anaphors, self.words[candidates], LINK_REACH, 0)
        left, right = pairs.words()
        scores = torch.full((len(anaphors), len(pairs.rights)), NEVER)
        scores[pairs.left, pairs.right] = self._pairs(self.network.links, pairs)[:, 0]
        gold = np.zeros(scores.shape, bool)
        gold[pairs.left, pairs.right] = (
            (entities[left] == entities[right]) & (entities[left] >= 0) & (right < left)
        )
        is_new = ~gold.any(1)
        gold[is_new, np.searchsorted(pairs.rights, anaphors[is_new])] = True
        weights = np.where(is_third[anaphors], 1.5, 0.3) * ~(
            is_new & columns["is cut off"][anaphors]
        )
        likelihood = scores.masked_fill(~torch.from_numpy(gold), NEVER).logsumexp(
            1
        ) - scores.logsumexp(1)
        yield "link", -(likelihood * torch.from_numpy(weights)).sum()

    def _vectors(self) -> Losses:
        network, columns, scenario = self.network, self.columns, self.passage.scenario
        named = self.words[columns["referent"] != ""]
        wanted = torch.from_numpy(bag_vectors([[noun] for noun in columns["referent"][named]]))
        guessed = F.normalize(network.vectors.referent(self.states[named]))
        # A noun in plain sight is its own referent, and teaches little.
        in_sight = (columns["pos"][named] == "NOUN") & ~columns["is hidden"][named]
        weights = torch.from_numpy(np.where(in_sight, 0.1, 1)) * wanted.norm(dim=1)
        yield "referent", ((1 - (guessed * wanted).sum(1)) * weights).sum()
        for layer, pos in ("participant", _NOMINAL), ("step", ["VERB", "AUX"]):
            if f"gold {layer}" in columns:
                gold = self._gold(layer, f"{scenario} ")
                items = np.isin(columns["pos"], pos) | columns[f"gold {layer}"].astype(bool)
                vectors = F.normalize(getattr(network.vectors, layer)(self.states[items]))
                labels = F.normalize(getattr(network, f"{layer}_labels").weight)
                foreign = torch.tensor(
                    [not name.startswith(f"{scenario} ") for name in network.classes[layer]]
                )
                scores = (_COSINE_SCALE * vectors @ labels.T).masked_fill(foreign, NEVER)
                yield layer, _cross_entropy(scores, gold[items])
        if self.passage.meanings is not None:
            clauses = np.unique(columns["clause"])
            members = torch.from_numpy(columns["clause"] == clauses[:, None]).float()
            means = network.meaning(F.normalize(members, 1) @ self.states)
            wanted = torch.from_numpy(self.passage.meanings[clauses]).float()
            yield "meaning", (1 - F.cosine_similarity(means, wanted)).sum()


def _cross_entropy(scores: Tensor, gold: Tensor) -> Tensor:
    return F.cross_entropy(scores, gold, ignore_index=UNKNOWN, reduction="sum")


def _binary(scores: Tensor, shares: np.ndarray) -> Tensor:
    known = shares != UNKNOWN
    wanted = torch.from_numpy(shares[known]).float()
    return F.binary_cross_entropy_with_logits(scores[known, 0], wanted, reduction="sum")
