import pytest
import spacy

from spacy_scripts.corpus.markup import KEY, Original, remove_markup


@pytest.mark.parametrize(
    ("scraped", "plain"),
    [
        ("We ate.<br /><BR>We left.", "We ate.\n\nWe left."),
        ("didn&#39;t, won&#x27;t, can&rsquo;t, isn&amp;#39;t", "didn't, won't, can’t, isn't"),
        ("fish&nbsp;&amp; chips&lt;br /&gt;", "fish & chips\n"),
        ("<p class=\"a\">a <b>cold</b> <a href='/x?a=1&b'>soup</a></p>", "\na cold soup\n"),
        ("cre\u0300me at the cafe\u0301", "crème at the café"),
        ("&lt;3 and AT&amp;T; too", "<3 and AT&T; too"),
    ],
)
def test_markup_becomes_what_it_stands_for(scraped, plain):
    text, edits = remove_markup(scraped)
    doc = spacy.blank("en")(text)
    doc.user_data[KEY] = edits
    assert (text, Original(doc).text) == (plain, scraped)


@pytest.mark.parametrize(
    "text",
    ["a < b", "a <b and c> d", "AT&T", "R&D; tea&notes", "<sigh> <3 <me@example.com>", "?a&copy=1"],
)
def test_other_text_stays(text):
    assert remove_markup(text) == (text, [])


def test_offsets_point_into_the_scraped_text():
    scraped = "<p>We didn&#39;t like <b><i>the</i></b> caf&eacute;<br/>&quot;Bo&quot;"
    text, edits = remove_markup(scraped)
    doc = spacy.blank("en")(text)
    doc.user_data[KEY] = edits
    spans = [Original(doc).offsets(token.idx, token.idx + len(token)) for token in doc]
    assert [scraped[start:end] for start, end in spans] == (
        "<p> We did n&#39;t like the caf&eacute; <br/> &quot; Bo &quot;".split()
    )
