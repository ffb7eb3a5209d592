"""An entity and its mentions."""

from dataclasses import dataclass, field

from .mentions import Mention

THEY = frozenset({"they"})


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
            self.pronouns = THEY if mention.plural else mention.profile.pronouns
        elif mention.kind in ("he", "she"):
            self.pronouns, self.person = mention.profile.pronouns, self.category != "noun.animal"
        elif mention.kind == "it":
            self.pronouns = mention.profile.pronouns | self.pronouns & THEY
        self.mentions.append(mention)
        self.last = mention
