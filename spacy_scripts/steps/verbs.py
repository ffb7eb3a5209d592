"""The verbs that say little of which step an event is."""

LIGHT_VERBS = frozenset("take get give make put go come keep set bring".split())
"""Verbs that name a step only together with a particle or an object."""
NON_STEP_VERBS = frozenset(
    """be have do say tell see hear think know want need like love seem mean let try start begin
    decide hope believe""".split()
)
