"""The built-in resolver: rules where grammar decides, and a linear ranker where it does not."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from functools import cache, partial
from itertools import islice

from .. import storage
from ..analysis import Analysis, Tree, verbs
from ..analysis.quotations import find_quotations
from .entities import THEY, Entity
from .given import Given
from .links import Links, find_links
from .mentions import Mention, find_mentions, is_epithet
from .ranking import Choose, Odds, best_candidate
from .speakers import is_vocative, speakers

WEIGHTS = storage.DATA / "resolver.npz"
KIND = "resolver"

_ANIMATE = ("noun.animal", "noun.group", "name.thing", "they", "unknown")
_TELLING = verbs.SPEAKING - {"add", "continue", "snap"}
_FIRST_AND_SECOND_PERSON = ("i", "we", "you")
_THIRD_PERSON = ("he", "she", "it", "they")
_AGREES_AS = {"he": "he", "she": "she", "it": "it", "they": "they", "this": "it", "there": "it"}
# The encoder's probability at which it may link what does not agree in number or gender.
_OVERRULING = 0.5
# Set by judgement, to bound the work for each mention.
_MAX_CANDIDATES = 8  # entities that agree with a pronoun
_MAX_ENTITIES_BACK = 60
_MAX_NAMESAKES = 3  # entities that were called by the same noun


class Resolver:
    """Groups a text's mentions into entities."""

    def __init__(self, choose: Choose) -> None:
        """`choose` picks a mention's entity among the candidates, or None to start a new one."""
        self.choose = choose

    @classmethod
    def from_weights(cls, weights: Mapping[str, float]) -> "Resolver":
        """A resolver that takes the candidate whose features weigh most."""
        return cls(partial(best_candidate, weights))

    @staticmethod
    @cache
    def shipped() -> "Resolver":
        """The resolver with the weights that ship."""
        meta, arrays = storage.load(WEIGHTS, KIND)
        weights = zip(meta["features"], arrays["weights"].tolist(), strict=True)
        return Resolver.from_weights(dict(weights))

    def __call__(
        self, analysis: Analysis, given: Given | None = None, vocabulary: Container[str] = ()
    ) -> list[Entity]:
        """The entities in order of first mention. `given` chains are kept and completed."""
        given = given or Given({}, distinct=False)
        heads = set(given.chain_of)
        if analysis.encoding:
            arguments = (word for one in analysis.predicates for word in one.clause[1:4])
            heads.update(word for word in arguments if word is not None)
        mentions = find_mentions(analysis.tree, vocabulary, heads)
        return _Resolution(analysis, self.choose, given).run(mentions)


class _Resolution:
    """The entities of one text so far, as its mentions are read from left to right."""

    def __init__(self, analysis: Analysis, choose: Choose, given: Given) -> None:
        self.analysis, self.tree, self.choose, self.given = analysis, analysis.tree, choose, given
        self.entity_at: dict[int, Entity] = {}
        self.by_chain: dict[int, Entity] = {}
        self.chained: set[Entity] = set()
        self.recent: dict[Entity, None] = {}
        self.by_key: defaultdict[object, dict[Entity, None]] = defaultdict(dict)
        self.by_number: dict[tuple[str, str], Mention] = {}
        self.narrators: defaultdict[str, Entity] = defaultdict(Entity)
        self.groups: dict[int, Entity] = {}
        self.links: Links = {}

    def run(self, mentions: list[Mention]) -> list[Entity]:
        quotations = find_quotations(self.tree)
        quoted = {w: n for n, q in enumerate(quotations) for w in range(q.start, q.end)}
        anaphors = [m for m in mentions if m.kind in _THIRD_PERSON or is_epithet(m)]
        self.links = find_links(self.analysis, mentions, anaphors)
        spoken = []
        addressee = None
        for mention in mentions:
            if mention.kind not in _FIRST_AND_SECOND_PERSON:
                self._place(mention, self._antecedent)
                self._remember(mention)
                if mention.head not in quoted and is_vocative(self.tree, mention):
                    addressee = self.entity_at[mention.head]
            elif mention.head in quoted:
                spoken.append(mention)  # The speaker may be named after the quotation.
            elif mention.kind == "you" and addressee:
                self._place(mention, lambda _, known=addressee: known)  # type: ignore[misc]
            else:
                self._place(mention, lambda m: self.narrators[m.kind]).narrator = True
        if spoken:
            voices = list(speakers(self.analysis.clauses, quotations, self.entity_at))
            for mention in spoken:
                self._place(mention, lambda m: voices[quoted[m.head]][m.kind == "you"])
            for entity in {self.entity_at[mention.head] for mention in spoken}:
                entity.mentions.sort(key=lambda mention: mention.head)
        for chain, heads in self.given.members.items():
            group = self.by_chain.get(chain)
            if group and not group.narrator:
                group.members = [self.entity_at[head] for head in heads if head in self.entity_at]
                group.person = any(member.person for member in group.members)
        return list(dict.fromkeys(self.entity_at[mention.head] for mention in mentions))

    def _place(self, mention: Mention, find: Callable[[Mention], Entity | None]) -> Entity:
        """Add a mention to its given chain's entity, or else to the one that `find` names."""
        chain = self.given.chain_of.get(mention.head)
        if chain is None:
            entity = find(mention) or Entity()
        elif chain in self.by_chain:
            entity = self.by_chain[chain]
        else:
            entity = find(mention) or Entity()
            if self.given.distinct and entity in self.chained:
                entity = Entity()
            self.by_chain[chain] = entity
            self.chained.add(entity)
        entity.add(mention)
        self.entity_at[mention.head] = entity
        return entity

    def _remember(self, mention: Mention) -> None:
        """Make the mention's entity the latest candidate for what follows."""
        entity = self.entity_at[mention.head]
        if entity.narrator:
            return
        _move_last(self.recent, entity)
        if mention.kind == "noun" or mention.kind == "name":
            if number := self.tree.numbers.get(mention.head):
                self.by_number[mention.term, number] = mention
            for key in _keys(mention):
                _move_last(self.by_key[key], entity)
            if mention.role == "conj" and (partner := self.entity_at.get(mention.governor)):
                self._conjoin(mention, partner, entity)

    def _conjoin(self, mention: Mention, partner: Entity, entity: Entity) -> None:
        """Offer "Mia and Tom" as what a later "they" may mean."""
        if partner.narrator or partner.last is None:
            return
        group = self.groups.get(mention.governor) or Entity(
            [], THEY, "group", entity.person, members=[partner], last=partner.last
        )
        group.members.append(entity)
        self.groups[mention.head] = group
        if (conjunction := self.tree.child(mention.governor, ("cc",))) is not None:
            self.groups[conjunction] = group
        _move_last(self.recent, group)

    def _antecedent(self, mention: Mention) -> Entity | None:
        kind = mention.kind
        if self.given.chain_of.get(mention.head) in self.given.members:
            return None  # It stands for a conjoined phrase, which is no entity yet.
        if kind == "noun" or kind == "name":
            return self._named_again(mention) or self._repeated(mention) or self._epithet(mention)
        if self.given.distinct and mention.head not in self.given.chain_of:
            return None  # A full coreference system has seen this pronoun and left it.
        pronoun = "they" if mention.plural else _AGREES_AS.get(kind)
        subject = self._subject_beside(mention)
        if mention.term.endswith(("self", "selves")) and subject and pronoun in subject.pronouns:
            return subject
        agreeing = (
            entity
            for entity in islice(reversed(self.recent), _MAX_ENTITIES_BACK)
            if pronoun in entity.pronouns
            and entity is not subject
            and not (kind == "there" and entity.person)
        )
        candidates = list(islice(agreeing, _MAX_CANDIDATES))
        odds = self._odds(mention)
        for entity, probability in odds.items():
            if entity and probability > _OVERRULING and entity not in (subject, *candidates):
                candidates.append(entity)
        if kind == "they" and _is_agent(self.tree, mention):
            candidates = list(filter(_can_act, candidates))
        return self.choose(self.tree, mention, candidates, odds) if candidates else None

    def _odds(self, mention: Mention) -> Odds:
        odds: defaultdict[Entity | None, float] = defaultdict(float)
        for word, probability in self.links.get(mention.head, ()):
            entity = self.entity_at.get(self._described(word)) or self.groups.get(word)
            if word == mention.head:
                odds[None] += probability
            elif entity and not entity.narrator:
                odds[entity] += probability
        return odds

    def _described(self, word: int) -> int:
        """Tom, for the man of "Tom was a tall man" or "Tom, a tall man". Otherwise the word."""
        tree = self.tree
        dep, head = tree.deps[word], tree.heads[word]
        other = head if dep == "appos" else tree.child(head, ("nsubj",)) if dep == "attr" else None
        entity = None if other is None else self.entity_at.get(other)
        return other if other is not None and entity and entity.person else word

    def _epithet(self, mention: Mention) -> Entity | None:
        """The person just spoken of, whom "the man" or "this lovely lady" names again."""
        if not is_epithet(mention) or self.given.distinct:
            return None
        odds, subject = self._odds(mention), self._subject_beside(mention)
        fitting = [
            entity
            for entity in islice(reversed(self.recent), _MAX_CANDIDATES)
            if entity.person
            and entity is not subject
            and entity.last
            and 0 < self.tree.sentences[mention.head] - self.tree.sentences[entity.last.head] <= 2
            and entity.pronouns & mention.profile.pronouns - {"it"}
        ]
        is_described = self.tree.child(mention.head, ("prep", "relcl", "acl")) is not None
        if not fitting or is_described:  # the lady beside us
            return None
        return max(fitting, key=lambda entity: odds.get(entity, 0))

    def _subject_beside(self, mention: Mention) -> Entity | None:
        """The subject of the pronoun's own verb: in "she thanked her", someone else."""
        tree, verb = self.tree, mention.governor
        if mention.role in ("dobj", "dative", "to", "for", "at"):
            subject = tree.child(verb, ("nsubj", "nsubjpass"))
            if subject is None and tree.deps[verb] == "conj":
                subject = tree.child(tree.heads[verb], ("nsubj", "nsubjpass"))
            return None if subject is None else self.entity_at.get(subject)
        return None

    def _named_again(self, mention: Mention) -> Entity | None:
        """The entity of "our waiter, Tom", "Tom, our waiter" and "a waiter named Tom"."""
        tree, other = self.tree, mention.governor
        if tree.lemmas[other] in ("name", "call") and tree.deps[other] == "acl":
            other = tree.heads[other]
        elif mention.role == "attr" and (subject := tree.child(other, ("nsubj",))) is not None:
            owner = tree.child(subject, ("poss",)) if tree.lemmas[subject] == "name" else None
            other = subject if owner is None else owner
        elif mention.role != "appos":
            return None
        entity = self.entity_at.get(other)
        if entity is None or entity.last is None or entity.narrator:
            return None
        named = "name" in (mention.kind, entity.mentions[0].kind)
        pet = "noun.animal" in (entity.category, mention.profile.category)
        return entity if named and (pet or entity.person == mention.profile.person) else None

    def _repeated(self, mention: Mention) -> Entity | None:
        """An entity that was called by the same noun, a synonym, or part of the same name."""
        found: dict[Entity, None] = {}
        for key in _keys(mention):
            if key in self.by_key:
                found.update(dict.fromkeys(islice(reversed(self.by_key[key]), _MAX_NAMESAKES)))
        if number := self.tree.numbers.get(mention.head):
            numbered = self.by_number.get((mention.term, number))
            return self.entity_at[numbered.head] if numbered else None
        if not found:
            return None
        if mention.kind == "name":
            return next((e for e in found if _same_name(mention, e)), None)
        return self.choose(self.tree, mention, list(found), {})


def _is_agent(tree: Tree, mention: Mention) -> bool:
    verb = tree.lemmas[mention.governor]
    return mention.role == "nsubj" and (verb in verbs.DELIBERATE or verb in _TELLING)


def _can_act(entity: Entity) -> bool:
    """Whether what "they" may stand for is people, animals or a firm, and not several things."""
    is_plural = bool(entity.members) or entity.mentions[0].plural
    return entity.person or not is_plural or entity.category in _ANIMATE


def _keys(mention: Mention) -> tuple[object, ...]:
    words = mention.term.split("_")
    if mention.kind == "name":
        return ("name", words[0]), ("name", words[-1])
    return (words[-1],) if mention.profile.synset is None else (words[-1], mention.profile.synset)


def _same_name(mention: Mention, entity: Entity) -> bool:
    """Whether one name is part of the other: Tom is Tom Hart, and Mia Hart is not."""
    words = set(mention.term.split("_"))
    known = set(next(m.term for m in entity.mentions if m.kind == "name").split("_"))
    return words <= known or known <= words


def _move_last(entities: dict[Entity, None], entity: Entity) -> None:
    entities.pop(entity, None)
    entities[entity] = None
