"""An entity and its mentions, and chains that come from outside."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ..analysis.tree import Tree
from . import coreferee
from .mentions import Mention

SPAN_PREFIX = "coref_clusters_"


@dataclass(slots=True, eq=False)
class Entity:
    """Someone or something in a story."""

    mentions: list[Mention] = field(default_factory=list)
    pronouns: frozenset[str] = frozenset()
    """Those of he, she, it and they that can still stand for it."""
    category: str = ""
    person: bool = False
    narrator: bool = False
    """Whether it is the I, we or you of the narration."""
    members: list["Entity"] = field(default_factory=list)
    """For the "they" of "Mia and Tom", those two."""
    last: Mention | None = None

    def add(self, mention: Mention) -> None:
        """Take in a mention, and what it tells of number, gender and animacy."""
        if self.last is None:
            self.category, self.person = mention.profile.category, mention.profile.person
            self.pronouns = _THEY if mention.plural else mention.profile.pronouns
        elif mention.kind in ("he", "she"):
            self.pronouns, self.person = mention.profile.pronouns, self.category != "noun.animal"
        elif mention.kind == "it":
            self.pronouns = mention.profile.pronouns
        self.mentions.append(mention)
        self.last = mention


_THEY = frozenset({"they"})


class Given(NamedTuple):
    """Chains from another source, each a list of its mentions' head tokens."""

    chains: list[list[int]]
    distinct: bool = True
    """Whether two chains are surely two entities. coreferee's are not: it seldom links nouns."""

    def words(self, tree: Tree) -> dict[int, int]:
        """The chain's number for each of the tree's words that is in one."""
        words = {token: word for word, token in enumerate(tree.tokens)}
        return {words[t]: n for n, chain in enumerate(self.chains) for t in chain if t in words}

    @classmethod
    def on(cls, doc: Doc) -> "Given | None":
        """The chains that an earlier component or the user has put on the Doc, if any."""
        groups = [spans for key, spans in doc.spans.items() if key.startswith(SPAN_PREFIX)]
        if groups:
            return cls([[span.root.i for span in spans if len(span)] for spans in groups])
        chains = coreferee.chains(doc)
        return None if chains is None else cls(chains, distinct=False)
