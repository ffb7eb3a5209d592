"""An event log in XES (IEEE 1849), for process mining: a trace for each story."""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from xml.etree.ElementTree import Element, SubElement, tostring

from spacy.tokens import Doc

from ..chains import Event
from ..events import chain_of
from ..steps.order import precedences, story_order
from ..steps.usual import step_of

_START = b"""<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<classifier name="Step" keys="concept:name"/>
"""
_EPOCH = datetime(2000, 1, 1, tzinfo=timezone.utc)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TAGS = {bool: "boolean", int: "int", float: "float"}


def traces_of(doc: Doc) -> bytes:
    """The story's trace twice, by event type and by verb, since only the whole log can choose."""
    told = [event for event in chain_of(doc).told if event.happened]
    traces = [_trace(doc, told, typed) for typed in (True, False)]
    return json.dumps([(len(t.findall("event")), tostring(t, "unicode")) for t in traces]).encode()


class Log:
    """The steps are event types if any story has one, as they are in the report."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        """The number of events of each trace that has been written."""

    def pieces(self, stories: Iterable[bytes]) -> Iterator[bytes]:
        """The log of what `traces_of` gave."""
        with tempfile.TemporaryFile() as spool:
            typed = False
            for story in stories:
                typed = typed or json.loads(story)[0][0] > 0
                spool.write(story + b"\n")
            spool.seek(0)
            yield _START
            for line in spool:
                size, trace = json.loads(line)[0 if typed else 1]
                self.sizes.append(size)
                if size:
                    yield f"{trace}\n".encode()
        yield b"</log>\n"


def _trace(doc: Doc, told: list[Event], typed: bool) -> Element:
    """Each step once, in the order in which they took place. The times give only that order."""
    trace = Element("trace")
    _add(trace, doc.user_data["columns"] | {"concept:name": str(doc.user_data["id"])})
    named = [(step, event) for event in told if (step := step_of(event, typed))]
    firsts = dict(reversed(named))
    steps = list(dict.fromkeys(step for step, _ in named))
    for number, step in enumerate(story_order(steps, list(precedences(named)))):
        event = SubElement(trace, "event")
        _add(event, {"concept:name": step, "ple": str(firsts[step])})
        time = _EPOCH + timedelta(minutes=number)
        SubElement(event, "date", key="time:timestamp", value=time.isoformat())
    return trace


def _add(parent: Element, attributes: dict[str, object]) -> None:
    for key, value in attributes.items():
        if value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            tag = _TAGS.get(type(value), "string")
            SubElement(parent, tag, key=_NOT_XML.sub(" ", key), value=_NOT_XML.sub(" ", text))
