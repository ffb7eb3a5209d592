"""The evidence for linking a mention to an earlier entity, or to none."""

from ..analysis.tree import Tree
from .entities import Entity
from .mentions import Mention

_CLAUSES = ("xcomp", "ccomp", "advcl", "csubj")


def link_features(tree: Tree, mention: Mention, candidates: list[Entity]) -> list[list[str]]:
    """The features of starting a new entity, then those of each candidate (latest first)."""
    if mention.kind == "noun":
        return _noun(tree, mention, candidates)
    return _pronoun(tree, mention, candidates)


def _pronoun(tree: Tree, mention: Mention, candidates: list[Entity]) -> list[list[str]]:
    lemmas, sentences = tree.lemmas, tree.sentences
    # Gender is settled before ranking, so "he" and "she" share their weights.
    kind = "he" if mention.kind == "she" else mention.kind
    role, governor = mention.role, mention.governor
    verb, sentence = lemmas[governor], sentences[mention.head]
    complement = tree.child(governor, ("attr", "acomp", "dobj"))
    said = "" if complement is None or complement == mention.head else lemmas[complement]
    clause = tree.child(governor, _CLAUSES)
    shape = f"{verb == 'be'} {clause is not None and clause > governor and tree.deps[clause]}"
    use = f"{role} {verb}"
    rows = [
        [
            f"{kind} new",
            f"{kind} new {mention.term} {role}",
            f"{kind} new {use}",
            f"{kind} new among {min(len(candidates), 4)}",
            f"{kind} new {verb} {said}",
            f"{kind} new {role} {shape}",
            f"{kind} new next {tree.words[min(mention.head + 1, len(tree) - 1)]}",
        ]
    ]
    topic = max(candidates, key=lambda entity: len(entity.mentions))
    owner = tree.child(tree.governor(governor)[1], ("nsubj",))  # he shook his head
    for rank, entity in enumerate(candidates):
        last = entity.last
        assert last is not None
        first = entity.mentions[0] if entity.mentions else last
        pet = kind == "he" and entity.category == "noun.animal"  # A pet is spoken of as a person.
        category, person = ("noun.person", True) if pet else (entity.category, entity.person)
        gap = min(sentence - sentences[last.head], 4)
        rows.append(
            [
                f"{kind} rank {rank}",
                f"{kind} gap {gap} {last.kind}",
                f"{kind} size {min(len(entity.mentions), 8)}",
                f"{kind} was {last.role}",
                f"{kind} parallel {last.role == role} {gap == 0}",
                f"{kind} is {category} {last.plural}",
                f"{kind} fits {len(entity.pronouns) - pet} {person}",
                f"{kind} verb {lemmas[last.governor] == verb} {last.governor == governor} {role}",
                f"{kind} under {tree.heads[governor] == last.governor} {last.role} {role}",
                f"{kind} {use} {category}",
                f"{kind} word {first.term}",
                f"{mention.term} word of {first.term}",
                f"{kind} det {last.determiner} {last.measure}",
                f"{kind} called {first.kind} {role}",
                f"{kind} topic {entity is topic} {gap} {last.kind == mention.kind}",
                f"{kind} person {person} {role if role != 'nsubj' else use}",
                f"{kind} own {role == 'poss' and last.head == owner}",
                f"{kind} from {tree.deps[last.governor]} {last.role == 'nsubj'} {gap == 0}",
            ]
        )
    return rows


def _noun(tree: Tree, mention: Mention, candidates: list[Entity]) -> list[list[str]]:
    determiner, modifiers = mention.determiner, mention.modifiers
    use = mention.role if mention.role == "compound" else mention.measure
    rows = [
        [
            f"new {determiner} {mention.plural}",
            f"new {use} {bool(modifiers)}",
            f"new {mention.profile.category}",
            f"new word {mention.term}",
            f"new first {modifiers[0] if modifiers else ''}",
        ]
    ]
    for rank, entity in enumerate(candidates):
        other = next(m for m in reversed(entity.mentions) if m.kind in ("noun", "name"))
        same = other.term == mention.term
        agreement = (
            "same" if other.modifiers == modifiers else (bool(other.modifiers), bool(modifiers))
        )
        rows.append(
            [
                f"rank {rank} {same}",
                f"number {other.plural} {mention.plural}",
                f"modifiers {agreement} {same}",
                f"det {other.determiner} {determiner}",
                f"size {min(len(entity.mentions), 5)}",
                f"was {other.role == 'compound'} {other.measure} {use}",
                f"gap {min(tree.sentences[mention.head] - tree.sentences[other.head], 4)}",
                f"word {same or other.term + ' ' + mention.term}",
            ]
        )
    return rows
