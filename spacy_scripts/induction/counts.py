"""How a corpus uses each noun and name."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit
from spacy.tokens import Doc

from ..analysis import Analysis, Tree
from ..analysis.checks import require_parse
from ..chains import NOUN
from ..clusters import Entity, Mention
from ..errors import ScriptsError
from ..participants.learned.vectors import unit
from ..steps.phrases import SUFFIXES, noun_particle
from ..wordnet import nouns
from .taxonomy import is_person

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})
_SUBJECTS = ("nsubj", "nsubjpass")
_STAGES = 6  # The equal parts into which a story is divided. Set by judgement.


@dataclass(eq=False)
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
    spellings: Counter[str] = field(default_factory=Counter)
    """How it is written where it is a name."""
    uses: int = 0
    """Its mentions without the pronouns."""
    sums: dict[str, np.ndarray] = field(default_factory=dict)
    """What the encoder makes of it, summed over its uses."""

    @property
    def is_name(self) -> bool:
        """Whether it is mostly a name."""
        return 2 * self.spellings.total() > self.uses

    @property
    def name(self) -> str:
        """The commonest way to write it, if it is a name."""
        return self.spellings.most_common(1)[0][0]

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

    def add(self, analysis: Analysis, entities: list[Entity], skipped: Container[int] = ()) -> None:
        """Count one story that the encoder has read, but for the `skipped` words."""
        tree = analysis.tree
        self.stories += 1
        words = zip(tree.lemmas, tree.pos, strict=True)
        self.lemmas.update({lemma for lemma, pos in words if pos in _CONTENT})
        mentions = (m for entity in entities for m in entity.mentions if m.head not in skipped)
        named = {m.head: m for m in mentions if is_noun(tree, m)}
        self._add_uses(analysis, named)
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

    def _add_uses(self, analysis: Analysis, named: dict[int, Mention]) -> None:
        tree, encoding, heads = analysis.tree, analysis.encoding, np.array(list(named))
        if not named or encoding is None:
            return
        events = [p.clause.verb for p in analysis.predicates if p.kind == NOUN]
        rows = {
            "participant": encoding.of_words("participant", heads)[0],
            "referent": encoding.of_words("referent", heads)[0],
            "state": unit(encoding.states[heads]),
            "verb": encoding.of_words("step", np.array([_use(tree, m)[1] for m in named.values()]))[
                0
            ],
            "place": np.eye(_STAGES)[_STAGES * heads // len(tree)],
            "is participant": expit(encoding.scores["is participant"][heads, 0]),
            "is event": np.isin(heads, events).astype(float),
        }
        for row, mention in enumerate(named.values()):
            usage = self.nouns[mention.term]
            usage.uses += 1
            usage.sums = {key: usage.sums.get(key, 0) + rows[key][row] for key in rows}
            if mention.kind == "name" or tree.pos[mention.head] == "PROPN":
                usage.spellings[_full_name(tree, mention)] += 1
            words = tree.conjuncts(mention.governor if mention.role == "conj" else mention.head)
            if any(tree.words[word] in ("i", "me", "myself") for word in words):
                usage.traits["and I"] += 1

    def _add_entity(self, tree: Tree, entity: Entity, named: dict[int, Mention]) -> None:
        term = None
        for mention in entity.mentions:
            if mention.head in named:
                self._pair(term, mention.term)
                term = mention.term
            if term is None:
                continue
            if mention.role == "conj" and mention.governor in named:
                self._pair(named[mention.governor].term, term)
            role, governor = _use(tree, mention)
            usage = self.nouns[term]
            usage.mentions += 1
            usage.traits.update({role, mention.determiner, mention.kind})
            usage.contexts[f"{role.replace('nsubjpass', 'dobj')} {tree.lemmas[governor]}"] += 1
            usage.contexts.update(f"is {modifier}" for modifier in mention.modifiers)

    def _pair(self, one: str | None, other: str) -> None:
        if one is not None and one != other:
            self.nouns[one].cooccurring[other] += 1
            self.nouns[other].cooccurring[one] += 1


def with_words(docs: Iterable[Doc], command: str) -> Iterator[Doc]:
    """The Docs that have words. There must be one."""
    empty = True
    for doc in docs:
        if not isinstance(doc, Doc):
            raise ScriptsError(f"'{command}' reads parsed Docs. Pass it nlp.pipe(texts).")
        require_parse(doc, command)
        if any(not token.is_space for token in doc):
            empty = False
            yield doc
    if empty:
        raise ScriptsError(f"'{command}' was given no story. Check the input.")


def is_noun(tree: Tree, mention: Mention) -> bool:
    """Whether a mention's own words could make it a participant in any story."""
    word = tree.pos[mention.head] in _CONTENT and any(map(str.isalpha, mention.term))
    thing = (
        mention.kind in ("noun", "name") and not mention.measure and mention.term not in SUFFIXES
    )
    return thing and word and not noun_particle(tree, mention.head)


def _full_name(tree: Tree, mention: Mention) -> str:
    """A name with the capitalised words of its phrase that stand just before it."""
    first = mention.head - mention.term.count("_")
    while (
        first > mention.start and tree.texts[first - 1].istitle() and tree.pos[first - 1] != "DET"
    ):
        first -= 1
    return " ".join(tree.texts[max(first, 0) : mention.head + 1])


def _use(tree: Tree, mention: Mention) -> tuple[str, int]:
    """A mention's role and governor. A conjunct is used as the first of its list is."""
    role, governor = mention.role, mention.governor
    while role == "conj" and tree.heads[governor] != governor:
        role, governor = tree.governor(governor)
    return role, governor


def _is_human_subject(entity: Entity) -> bool:
    """Whether an entity is a subject and may be a person: "operator" is one in its second sense."""
    senses = (
        sense for m in entity.mentions if m.kind == "noun" for sense in nouns().senses(m.term)[:2]
    )
    person = entity.person or any(is_person(sense.synset) for sense in senses)
    return person and any(mention.role in _SUBJECTS for mention in entity.mentions)
