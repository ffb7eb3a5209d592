import re
from html import unescape

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_scripts import ScriptsError
from spacy_scripts.events import set_surprisal
from spacy_scripts.frames.views import Frame
from spacy_scripts.report import render_story, show


def text_of(html):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", html)).split())


def sentences(doc):
    return show(doc).html.split('<div class="sentence">')[1:]


def marks(html):
    """Each coloured mention's words, with its participant."""
    found = re.findall(r'<mark style="[^"]*" title="([^"]*)">([^<]*)', html)
    return [(words, label) for label, words in found]


def test_each_ple_stands_beside_its_sentence(tell):
    first, second = map(text_of, sentences(tell("push cart", "weigh pear")))
    assert "push the cart" in first and first.endswith("push(buyer, cart, O)")
    assert "weigh the pear" in second and second.endswith("weigh(buyer, goods, O)")


def test_a_participant_has_one_colour_of_its_own_in_all_stories(tell):
    html = show([tell("push cart", "weigh apple"), tell("weigh pear")]).html
    colours = set(re.findall(r'<mark style="([^"]*)" title="([^"]*)"', html))
    assert sorted(label for _, label in colours) == ["buyer", "cart", "goods"]
    assert len({colour for colour, _ in colours}) == 3


@pytest.mark.parametrize(
    ("bits", "marked"),
    [([2, 15, 3, 4], ["drop"]), ([2, 9, 3, 4], []), ([15, 14, 11, 12], ["push", "drop", "pay"])],
)
def test_only_the_most_surprising_events_are_marked(tell, bits, marked):
    doc = tell("push cart", "drop apple", "weigh pear", "pay bill")
    set_surprisal(doc, bits)
    html = show(doc).html
    assert re.findall(r'<b class="odd">(\w+)', html) == marked
    assert text_of(html).count("surprising") == len(marked)
    assert re.findall(r"([\d.]+) bits", html) == [f"{value}.0" for value in bits]


def test_nested_mentions_and_conjoined_objects_leave_the_text_whole(pipeline):
    nlp = pipeline(("participant_labeler", {"script": "restaurant"}), "ple_extractor")
    doc = nlp("\n\nThe waiter brought my soup and a beer.\n\nI paid.")
    html = show(doc).html
    assert marks(html)[:4] == [
        ("The waiter", "waiter"),
        ("my", "customer"),
        ("soup", "food"),
        ("a beer", "drink"),
    ]
    lines = re.findall(r'class="entities".*?</div>', re.sub("<small>.*?</small>", "", html))
    assert text_of(" ".join(f"<{line}" for line in lines)) == " ".join(doc.text.split())


def test_frames_are_drawn_with_or_without_participants(tell):
    for doc in tell("pay bill"), spacy.blank("en")("I pay the bill"):
        doc._.frames = [Frame("Commerce_pay", doc[1:2], {"Buyer": doc[:1], "Money": doc[2:4]})]
        assert "Commerce_pay pay Buyer I Money the bill" in text_of(show(doc).html)


def test_saved_joined_and_cut_docs_are_drawn(tell):
    doc = tell("push cart", "pay bill")
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [saved] = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert render_story(saved) == render_story(doc)
    assert sentences(Doc.from_docs([doc, doc]))[2] == sentences(doc)[0]
    assert len(sentences(doc[:5].as_doc(copy_user_data=True))) == 1


def test_a_notebook_gets_a_fragment_whose_styles_stay_inside_it(tell):
    html = show(tell("pay bill"))._repr_html_()
    style = re.sub(r"/\*.*?\*/", "", html.split("<style>")[1].split("</style>")[0])
    selectors = [part for rule in re.findall(r"([^{}]+){", style) for part in rule.split(",")]
    assert selectors and all(part.strip().startswith(".spacy-scripts") for part in selectors)
    assert "<html" not in html


def test_a_doc_with_no_annotation_is_refused():
    with pytest.raises(ScriptsError, match="participant_labeler"):
        show(spacy.blank("en")("I paid."))
    with pytest.raises(ScriptsError, match=r"show\(nlp\(text\)\)"):
        show("I paid.")


def test_an_empty_story_is_an_empty_picture(tell):
    assert sentences(tell()) == []


def test_states_event_nouns_and_status_are_drawn(pipeline):
    config = {"script": "restaurant", "method": "fast"}
    nlp = pipeline(("participant_labeler", config), "ple_extractor")
    doc = nlp("The soup was cold. There was a long delay. We didn't pay. I wanted to leave.")
    cold, delay, pay, leave = map(text_of, sentences(doc))
    assert cold.endswith("cold(food) state") and "delay(O) noun" in delay
    assert "not pay(customer, O, O)" in pay and "wanted leave(customer, O, O)" in leave
