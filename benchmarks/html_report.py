"""The size of large HTML reports, and the time to their first drawing."""

import random
import time

from mapdiff.render import html
from tests.html_reports import in_maps, include, one_include
from tests.reports import at, cause, declared, report, reworded

TURNS = 9


def sentences(rng, count):
    """Prose of made-up words, which repeats and so compresses less than real prose does."""

    def word():
        return "".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 9)))

    return " ".join(" ".join(word() for _ in range(rng.randint(6, 16))).capitalize() + "." for _ in range(count))


def changed_entries(count):
    """Three in five are changed texts of about 300 characters. The others are declarations and calls."""
    rng, changes = random.Random(0), []
    for number in range(count):
        owner = f"plant::Pump{number // 8}"
        name, page = f"{owner}::run{number}()", f"classplant_1_1Pump{number // 8}.html#a{rng.getrandbits(128):032x}"
        fields = {"location": at(f"include/plant/pump{number // 8}.h", number % 400 + 1), "group": owner}
        if number % 5 < 3:
            start, end = sentences(rng, 2), sentences(rng, 1)
            old, new = (f"{start} {sentences(rng, 1)} {end}" for _ in range(2))
            changes.append(reworded(name, old, new, pages=(page, page), **fields))
        elif number % 5 == 3:
            changes.append(declared(f"deleted enum {name}", name, "enum", "removed", "a b c", breaking=True, **fields))
        else:
            changes.append(cause(name, "plant::log()", relation="calls", **fields))
    return report(*changes)


def first_drawing(browser, file):
    """The seconds from opening the file until the frame after its first view is drawn."""
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(file.as_uri())
    page.evaluate(
        """async () => {
          if (!("address" in document.body.dataset)) await new Promise((done) => addEventListener("shown", done));
          await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        }"""
    )
    taken = time.perf_counter() - start
    page.close()
    return taken


def entries(folder):
    from tests.browser import chromium

    files = folder / "one.html", folder / "many.html"
    for file, found in zip(
        files, (in_maps(include("a.h", "b.h"), [one_include()]), changed_entries(5000)), strict=True
    ):
        file.write_text(html.render(found), encoding="utf-8")
    with chromium() as browser:
        turns = [[first_drawing(browser, file) for file in files] for _ in range(TURNS)]
    one, many = map(min, zip(*turns, strict=True))
    yield "HTML report of 5,000 changed entries, MB", files[1].stat().st_size / 1e6, "<=", 10
    yield f"its first drawing ({many:.2f} s) / a one-map report's", many / one, "<=", 2
