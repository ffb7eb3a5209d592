"""How a corpus uses each noun. Only counts are kept, so the stories can stream past."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..analysis import Analysis, Tree
from ..analysis.checks import require_parse
from ..clusters import Entity, Mention
from ..errors import ScriptsError
from ..wordnet import nouns
from .taxonomy import is_person

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_SUBJECTS = ("nsubj", "nsubjpass")


@dataclass
class NounUsage:
    """What is known of one noun, with the pronouns that stand for it."""

    stories: int = 0
    as_main_character: int = 0
    """The stories in which it is the main character."""
    mentions: int = 0
    traits: Counter[str] = field(default_factory=Counter)
    """Its mentions by role (`dobj`, `for`), by determiner (`the`, `my`) and by pronoun (`she`)."""
    contexts: Counter[str] = field(default_factory=Counter)
    """Its dependency contexts, such as `dobj pay`."""
    cooccurring: Counter[str] = field(default_factory=Counter)
    """The nouns that it is listed with, or that speak of the same entity."""

    def share(self, *traits: str) -> float:
        """The share of its mentions that have one of some traits that exclude each other."""
        return sum(self.traits[trait] for trait in traits) / (self.mentions or 1)


@dataclass
class NounCounts:
    """The nouns of a corpus, and who its stories are about."""

    stories: int = 0
    narrated: int = 0
    """The stories that are told as I, we or you."""
    with_main_character: int = 0
    """The other stories that have a main character."""
    nouns: defaultdict[str, NounUsage] = field(default_factory=lambda: defaultdict(NounUsage))
    lemmas: Counter[str] = field(default_factory=Counter)
    """The number of stories that have each content word."""

    def add(self, tree: Tree, entities: list[Entity]) -> None:
        """Count one story."""
        self.stories += 1
        words = zip(tree.lemmas, tree.pos, strict=True)
        self.lemmas.update({lemma for lemma, pos in words if pos in _CONTENT})
        named = {m.head: m for entity in entities for m in entity.mentions if is_noun(tree, m)}
        for term in {mention.term for mention in named.values()}:
            self.nouns[term].stories += 1
        for entity in entities:
            self._add_entity(tree, entity, named)
        if any(entity.narrator for entity in entities):
            self.narrated += 1
        elif main := next(filter(_is_human_subject, entities), None):
            self.with_main_character += 1
            for term in {m.term for m in main.mentions if m.head in named}:
                self.nouns[term].as_main_character += 1

    def commonest(self, limit: int) -> list[str]:
        """The nouns that the most stories have."""
        return sorted(self.nouns, key=lambda term: (-self.nouns[term].stories, term))[:limit]

    def _add_entity(self, tree: Tree, entity: Entity, named: dict[int, Mention]) -> None:
        term = None
        for mention in entity.mentions:
            if mention.head in named:
                self._pair(term, mention.term)
                term = mention.term
            if term is None:
                continue
            role, governor = mention.role, mention.governor
            while role == "conj" and tree.heads[governor] != governor:
                if governor in named:
                    self._pair(named[governor].term, term)
                role, governor = tree.governor(governor)
            usage = self.nouns[term]
            usage.mentions += 1
            usage.traits.update({role, mention.determiner, mention.kind})
            usage.contexts[f"{role.replace('nsubjpass', 'dobj')} {tree.lemmas[governor]}"] += 1
            usage.contexts.update(f"is {modifier}" for modifier in mention.modifiers)

    def _pair(self, one: str | None, other: str) -> None:
        if one is not None and one != other:
            self.nouns[one].cooccurring[other] += 1
            self.nouns[other].cooccurring[one] += 1


def analyses(docs: Iterable[Doc], command: str) -> Iterator[Analysis]:
    """The analysis of each Doc that has words. There must be one."""
    empty = True
    for doc in docs:
        if not isinstance(doc, Doc):
            raise ScriptsError(f"'{command}' reads parsed Docs. Pass it nlp.pipe(texts).")
        require_parse(doc, command)
        analysis = Analysis(doc)
        if len(analysis.tree):
            empty = False
            yield analysis
    if empty:
        raise ScriptsError(f"'{command}' was given no story. Check the input.")


def is_noun(tree: Tree, mention: Mention) -> bool:
    """Whether a mention's own words could make it a participant in any story."""
    thing = mention.kind == "noun" or mention.profile.category == "name.thing"
    word = tree.pos[mention.head] in _CONTENT and any(map(str.isalpha, mention.term))
    return thing and word and not mention.measure


def _is_human_subject(entity: Entity) -> bool:
    """Whether an entity is a subject and may be a person: "operator" is one in its second sense."""
    senses = (
        sense for m in entity.mentions if m.kind == "noun" for sense in nouns().senses(m.term)[:2]
    )
    person = entity.person or any(is_person(sense.synset) for sense in senses)
    return person and any(mention.role in _SUBJECTS for mention in entity.mentions)
