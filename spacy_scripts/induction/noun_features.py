"""The features that tell whether a noun names a participant, and two nouns the same one."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import logit

from ..participants.learned.vectors import unit
from ..steps.similarity import Features
from .clustering import commonness, cosines, crowding
from .counts import NounCounts, NounUsage
from .similarity import cooccurrence, role_similarity
from .taxonomy import equality, field, is_circumstance, is_concrete, is_person, resnik, subsumption


def noun_features(
    counts: NounCounts,
    terms: Sequence[str],
    synsets: Sequence[int | None],
    background: Mapping[str, float],
) -> Features:
    """A value for each noun."""
    usages = [counts.nouns[term] for term in terms]
    share = np.array([max(usage.stories - 0.5, 0.5) / counts.stories for usage in usages])
    referents = mean_vectors(usages, "referent")
    nearness = (referents @ referents.T).clip(0) ** 3
    np.fill_diagonal(nearness, 0)
    rows = [
        {
            "encoder": logit(np.clip(usage.sums.get("is participant", 0) / uses, 0.02, 0.98)),
            "event": usage.sums.get("is event", 0) / uses,
            "definite": usage.share("the"),
            "possessed": usage.share("my", "our"),
            "with narrator": usage.share("and I"),
            "adverbial": usage.share("compound", "npadvmod", "advmod"),
            "argument": usage.share("dobj", "nsubj", "nsubjpass"),
            "name": usage.is_name,
            "concrete": is_concrete(synset),
            "person": is_person(synset),
            "companion": field(synset) == "companion",
            "time": is_circumstance(synset),
            "bias": 1,
        }
        for usage, synset in zip(usages, synsets, strict=True)
        for uses in [usage.uses or 1]
    ]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]} | {
        "share": np.sqrt(share),
        "keyness": np.log(share) - commonness([t.rpartition("_")[2] for t in terms], background),
        "neighbours": np.log(0.05 + nearness @ share),
    }


def use_similarity(counts: NounCounts, terms: list[str]) -> Features:
    """For each pair of nouns, the features that need no senses."""
    usages = [counts.nouns[term] for term in terms]
    states = mean_vectors(usages, "state")
    similar = {
        name: cosines(mean_vectors(usages, name)) for name in ("participant", "verb", "place")
    }
    return similar | {
        "state": cosines(states - states.mean(axis=0)),
        "crowding": crowding(similar["participant"]),
        "roles": role_similarity(counts, terms),
        "cooccurrence": cooccurrence(counts, terms),
        "head": equality([term.rpartition("_")[2] for term in terms]),
    }


def noun_pair_features(
    counts: NounCounts, terms: list[str], synsets: Sequence[int | None], by_use: Features
) -> Features:
    """For each pair, those of `use_similarity` and the rest."""
    shares = np.array([max(0, counts.nouns[term].stories - 1) / counts.stories for term in terms])
    shares *= [not counts.nouns[term].is_name for term in terms]
    people = np.array(list(map(is_person, synsets)))
    return by_use | {
        "resnik": resnik(synsets),
        "field": equality(list(map(field, synsets))),
        "subsumption": subsumption(synsets),
        "one person": people[:, None] != people,
        "both frequent": np.sqrt(np.minimum.outer(shares, shares)),
        "one frequent": np.maximum.outer(shares, shares),
        "bias": np.ones((1, 1)),
    }


def mean_vectors(usages: Sequence[NounUsage], name: str) -> np.ndarray:
    """A unit vector for each noun, or zeros for one that no story has."""
    zeros = next((0 * usage.sums[name] for usage in usages if usage.sums), np.zeros(1))
    return unit(np.array([usage.sums.get(name, zeros) for usage in usages]))
