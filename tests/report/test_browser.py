"""The pages as Chromium lays them out."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from spacy_scripts.events import set_surprisal
from spacy_scripts.frames.views import Frame
from spacy_scripts.report import digest, render_report, render_story, show

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PAGES, WIDTHS = ("report", "story", "fragment"), (360, 1280)
PROBE = """<script>onload = () => document.body.textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page, contentWindow}) => {
    page.querySelectorAll("details").forEach(story => story.open = true);
    const box = selector => page.querySelector(selector).getBoundingClientRect();
    return {
      ran: "ran" in contentWindow,
      injected: page.querySelectorAll("script, img, [onerror], [onfocus]").length,
      text: page.title + page.body.textContent,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      beside: box(".events").left >= box(".words").right,
      colours: [...page.querySelectorAll("mark")].map(m => getComputedStyle(m).backgroundColor),
    };
  }))</script>"""


def hostile(name):
    return f"{name}\"'onfocus=ran=1></title></style></svg><script>ran=1</script><img>&lt;{{x}}"


@pytest.fixture(scope="module")
def pages(teller):
    """Pages in which every string that comes from a user tries to be markup."""
    tell = teller(
        name=hostile("script"),
        participants={"buyer": {"words": ["buyer"]}, hostile("label"): {"words": ["cart"]}},
        steps={hostile("step"): ["push"], "pay": ["pay"]},
    )
    usual = [tell(*["push cart"] * n, "pay cart") for n in range(1, 10)]
    odd = tell(f"{hostile('verb')} cart", f"pay {hostile('noun')}" + "o" * 300, id=hostile("id"))
    odd._.frames = [Frame(hostile("frame"), odd[1:2], {hostile("role"): odd[8:9]})]
    set_surprisal(odd, [20, 1])
    digests = map(digest, [*usual, odd, tell(id=hostile("empty"))])
    report = render_report(digests, title=hostile("title"), method="ple_bigram")
    return {"report": report, "story": render_story(odd), "fragment": show(odd).html}


@pytest.fixture(scope="module")
def seen(pages, tmp_path_factory):
    """What the browser makes of each page at each width, with only escaping to protect it."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    views = [(name, width) for name in PAGES for width in WIDTHS]
    bare = {name: re.sub("<meta http-equiv.*", "", page) for name, page in pages.items()}
    frames = (f'<iframe width={w} srcdoc="{html.escape(bare[n])}"></iframe>' for n, w in views)
    path = tmp_path_factory.mktemp("browser") / "frames.html"
    path.write_text(f"<meta charset=utf-8>{PROBE}{''.join(frames)}", encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += ["--disable-component-update", f"--user-data-dir={path.parent / 'profile'}"]
    command = [browser, *options, "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    results = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
    return dict(zip(views, results, strict=True))


@pytest.mark.parametrize("page", PAGES)
def test_hostile_text_stays_text(seen, page):
    result = seen[page, 1280]
    assert not result["ran"] and not result["injected"]
    names = ["script", "label", "verb", "noun", "id", "frame", "role"]
    for name in names + ["step", "title", "empty"] * (page == "report"):
        assert hostile(name)[:70] in result["text"]


@pytest.mark.parametrize("page", PAGES)
def test_pages_fit_the_window_with_ples_beside_or_under_the_sentence(seen, page):
    narrow, wide = (seen[page, width] for width in WIDTHS)
    assert narrow["overflow"] == wide["overflow"] == 0
    assert wide["beside"] and not narrow["beside"]
    assert len(set(wide["colours"])) == 2


def test_pages_load_nothing(pages):
    for page in pages.values():
        assert not re.search(r'<link|@import|src=|href="(?!#)|url\((?!#)', page)
