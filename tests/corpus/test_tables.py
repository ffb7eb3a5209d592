import pytest

from spacy_scripts import ScriptsError

ONE, TWO = "We sat down and then we ate.", "The chef cooked our steak and we paid."


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (f"Who,Please describe your visit.,Rating\nAl,{ONE},5\nBo,{TWO},4\n", [ONE, TWO]),
        (f"Who,What happened?\nAl,{ONE}\nBo,{TWO}\n", [ONE, TWO]),
        (f"id,channel,What happened?\n1,phone,{ONE}\n2,text,It was fine\n", [ONE, "It was fine"]),
        (f"channel,visit\nphone,{ONE} {ONE}\ntext,Fine\n", [f"{ONE} {ONE}", "Fine"]),
        (f"how,visit\nphone,{ONE}\n\ntext,It was fine\n", [ONE, "It was fine"]),
        ("how,visit\n" + f"phone,{ONE}\n" * 3 + "\ntext,Fine\n", [ONE] * 3 + ["Fine"]),
        ("text,2023,2024\nWe ate.,1,2\n", ["We ate."]),
        ("visits\nGreat food, friendly\nSlow, cold\n", ["Great food, friendly", "Slow, cold"]),
        (f"Customer feedback\n{ONE}\n", [ONE]),
    ],
)
def test_the_header_is_found_and_no_story_is_lost(read, content, texts):
    assert [story.text for story in read("a.csv", content)] == texts


@pytest.mark.parametrize(
    "content",
    [
        f'"{ONE}",5\n"{TWO}",4\n',
        f"Great food,5\n{TWO},4\n",
        f"Great,N/A\n{ONE},N/A\n{TWO},4\n",
        f"Great food,positive\n{TWO},negative\n",
        f"Great,positive\n{TWO},positive\n",
        f"text,It was fine\nphone,{TWO}\n",
        f"1,phone,{ONE}\n2,text,It was fine\n",
        f"We paid and left\n{TWO}\n",
        f"Why so slow?\n{TWO}\n",
        "Great, thanks\nWe sat, and then we ate the soup.\n",
    ],
)
def test_a_first_row_that_could_be_a_story_stops_the_reading(read, content):
    with pytest.raises(ScriptsError, match="no header row.*--text-column"):
        read("a.csv", content)


def test_naming_the_column_settles_the_doubt(read):
    (story,) = read("a.csv", f"Why so slow?\n{TWO}\n", text_column="Why so slow?")
    assert story.text == TWO


@pytest.mark.parametrize("third", ['The pizza was 12"', 'He said "no" to it.', "No quote."])
def test_a_stray_quote_between_tabs_is_text(read, third):
    texts = ['"Hello, said the waiter. We sat.', "We paid the bill.", third, "I left."]
    stories = read("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))
    assert [story.text for story in stories] == texts
    assert stories[3].place.endswith("line 5")


def test_a_quoted_cell_between_tabs_keeps_its_lines(read):
    stories = read("a.tsv", 'id\ttext\n1\t"We sat.\n\nWe ""ate""."\n2\tI left.\n')
    assert [story.text for story in stories] == ['We sat.\n\nWe "ate".', "I left."]


def test_rows_that_a_stray_quote_joins_between_commas_are_listed(read):
    joined, last = read("a.csv", 'id,text\n1,"Hello.\n2,We paid.\n3,It was 12"\n4,I left.\n')
    assert joined.place.endswith("line 2 to 4") and "quote" in joined.cause
    assert last.text == "I left."
