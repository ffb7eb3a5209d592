"""The words that tell an event's status: auxiliaries, adverbs and the words that govern it."""


def _table(**words: str) -> dict[str, str]:
    return {word: status for status, own in words.items() for word in own.split()}


AUXILIARIES = _table(
    future="will shall wo",
    hypothetical="would could should might may must can ca ought cannot",
)
ADVERBS = _table(failed="almost nearly", negated="hardly scarcely", wanted="please hopefully")
CONDITIONS = frozenset({"if", "unless", "whether", "lest"})
ASKING = frozenset({"how", "what", "when", "where", "which", "who", "why"})
NO_IDIOMS = frozenset({"doubt", "matter"})
NO_ONE = frozenset({"nobody", "noone", "none", "nothing", "neither"})
# What a verb, adjective or noun says of the infinitive or gerund that completes it.
COMPLEMENTS = _table(
    negated="unable impossible yet",
    failed="""attempt avoid decline deny fail failure forget hesitate inability neglect omit
    pretend refusal refuse reluctant struggle try unwilling""",
    wanted="""advise ask beg demand desire eager encourage expect hope instruct invite long
    mean need offer order plead prefer remind request seek tell urge wait want
    warn willing wish""",
    hypothetical="consider imagine likely recommend risk suggest suppose unlikely",
    future="about agree due go intend plan prepare promise ready schedule threaten",
)
FINITE_COMPLEMENTS = _table(
    wanted="ask demand hope insist pray request wish",
    hypothetical="doubt imagine pretend recommend suggest suppose",
)
UNDONE_BY_NEGATION = frozenset({"fail", "forget", "hesitate", "neglect"})  # never fails to please
PRESUPPOSING = frozenset({"appreciate", "enjoy", "mind", "regret", "remember", "stop"})
BELIEVING = frozenset({"believe", "remember", "recall", "think"})
PREVENTING = frozenset({"ban", "bar", "block", "keep", "prevent", "prohibit", "stop"})
PERCEIVING = frozenset({"feel", "hear", "see", "smell", "taste", "tell"})
PICKED_OUT = frozenset({"first", "last", "next", "one", "only"})  # the first to arrive
# What a verb or a noun says of an event noun that is its object.
OBJECTS = _table(
    negated="absence lack",
    failed="avoid decline deny prevent refuse reject",
    wanted="""apply ask await beg chase claim demand deserve entitle expect hope need offer
    owe plead qualify request require seek wait want wish eligible""",
    future="plan promise schedule",
)
SUPPORTING = frozenset(
    "arrange arrive be come do get give grant happen have issue make obtain pay process provide "
    "receive see send take".split()
)
