"""The pages in Chromium: how they are laid out, and what a click or a key does."""

import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from spacy_scripts.events import set_surprisal
from spacy_scripts.frames.views import Frame
from spacy_scripts.report import digest, render_report, render_story, show

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PAGES = ("report", "story", "fragment")
OFFLINE = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


def hostile(name):
    return f"{name}\"'onfocus=ran=1></title></style></script><script>ran=1</script><img>&lt;{{x}}"


def with_columns(doc, **columns):
    doc.user_data["columns"] = columns
    return digest(doc)


@pytest.fixture(scope="module")
def pages(teller):
    """Pages in which every string that comes from a user tries to be markup."""
    tell = teller(
        name=hostile("script"),
        participants={"buyer": {"words": ["buyer"]}, hostile("label"): {"words": ["cart"]}},
        steps={hostile("step"): ["push"], "pay": ["pay"]},
    )
    odd = tell(f"{hostile('verb')} cart", f"pay {hostile('noun')}" + "o" * 300, id=hostile("id"))
    odd._.frames = [Frame(hostile("frame"), odd[1:2], {hostile("role"): odd[8:9]})]
    set_surprisal(odd, [20, 1])
    good = with_columns(tell("push cart", "pay cart", id="good"), mood=hostile("group"))
    bad = with_columns(tell("push 🛒🛒", "drop cart", id="bad"), mood="bad")
    digests = [*[good] * 50, *[bad] * 10, digest(odd), digest(tell(id=hostile("empty")))]
    report = render_report(digests, title=hostile("title"), by="mood")
    return {
        "report": report,
        "story": render_story(odd),
        "fragment": show(odd).html,
        "notebook": report._repr_html_(),
    }


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE.split()).new_context()


@pytest.fixture
def visit(browser, pages):
    """Opens a page, and fails the test if its script raises or anything is requested."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url))

    def visit(name, width=1280, policy=True):
        page.set_viewport_size({"width": width, "height": 800})
        page.set_content(pages[name] if policy else re.sub("<meta http-equiv.*", "", pages[name]))
        return page

    yield visit
    page.close()
    assert not faults


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("name", PAGES)
def test_hostile_text_stays_text_even_without_the_policy(visit, name):
    page = visit(name, policy=False)
    shown = ["script", "label", "verb", "noun", "id", "frame", "role"]
    if name == "report":
        search(page, hostile("verb"))
        page.click("#sentences .quote")
        shown = ["label", "verb", "noun", "id", "step", "title", "empty", "group"]
    assert not page.evaluate("'ran' in window")
    assert page.locator("img, [onfocus]").count() == 0
    text = page.evaluate("document.querySelector('#data')?.remove(), document.body.textContent")
    assert [name for name in shown if hostile(name)[:70] not in text] == []


@pytest.mark.parametrize("name", PAGES)
def test_pages_fit_a_narrow_window(visit, name):
    page = visit(name, 360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_events_stand_beside_or_under_their_sentence(visit):
    for width, beside in (1280, True), (360, False):
        page = visit("story", width)
        words, events = (page.locator(one).first.bounding_box() for one in (".words", ".events"))
        assert (events["x"] >= words["x"] + words["width"]) == beside


def test_a_step_opens_its_sentences_and_a_story_by_keyboard(visit):
    page = visit("report")
    step = page.locator(".graph .figure", has_text="pay")
    step.press("Enter")
    assert page.inner_text("#found") == "51 stories"
    assert page.locator("#sentences li").count() == 40
    page.press("#more", "Enter")
    assert page.locator("#sentences .hit").all_inner_texts() == ["pay"] * 51
    page.keyboard.press("Enter")
    assert page.inner_text("#story-view .chosen .words").strip() == "I pay the cart ."
    page.press("#back", "Enter")
    assert page.evaluate("document.activeElement.className") == "quote"
    page.keyboard.press("Escape")
    assert step.evaluate("step => step === document.activeElement")


def test_a_difference_opens_its_group_and_marks_the_word_after_an_emoji(visit):
    page = visit("report")
    page.locator("[data-contrast] .figure").get_by_text("drop", exact=True).first.click()
    assert page.inner_text("#found") == "10 stories of 10 in all groups"
    assert page.locator("#sentences .hit").all_inner_texts() == ["drop"] * 10


def test_choosing_a_group_recounts_the_page_and_narrows_the_search(visit):
    page = visit("report")
    pay = page.locator(".outcomes tr", has_text="pay").locator("[data-count]")
    assert pay.all_inner_texts() == ["51", "0", "0", "10"]
    page.select_option("#group", label="bad")
    assert pay.all_inner_texts() == ["0", "0", "0", "10"]
    assert page.locator("[data-contrast]:visible").count() == 1
    search(page, "THE cart")
    assert page.inner_text("#found") == "10 stories of 61 in all groups"
    assert page.locator("#sentences .hit").first.inner_text() == "the cart"


def test_the_report_works_in_a_notebooks_frame(visit):
    frame = visit("notebook").frame_locator("iframe")
    frame.locator("#ranking .quote").first.click()
    assert frame.locator("#story-view .chosen").count() == 1
