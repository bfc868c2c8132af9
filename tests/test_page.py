"""The page, in a real browser against the real server."""

import json
import shutil

import docx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import serving
from coptic_serve.documents.pairs import read_pairs
from tests.samples import BOHAIRIC, HOUSE, LIGHT, PAIRS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Without a system browser, Playwright uses its own: `playwright install chromium`.
        program = next(
            filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
        )
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, errors, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(server.url)
        yield page
    assert not errors
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


def translate(page, text, shows):
    page.fill("#source", text)
    expect(page.locator("#english")).to_contain_text(shows)
    expect(page.locator("#download")).to_be_enabled()


def download(page, control):
    with page.expect_download() as started:
        page.click(control)
    return started.value.path()


def drop(page, name, text):
    make = "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d; }"
    page.dispatch_event(
        "#source", "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])}
    )


def test_typing(page):
    page.locator("#source").press_sequentially(f"{BOHAIRIC} [...]")
    expect(page.locator("#english")).to_contain_text("disciples")
    expect(page.locator("#dialect option:checked")).to_have_text("Bohairic (detected)")
    expect(page.locator(".sentence").first).to_contain_text("confidence")
    expect(page.locator(".warning")).to_contain_text("gap")
    expect(page.locator(".normal")).to_be_hidden()
    page.check("#show-normal")
    expect(page.locator(".normal")).to_have_text(BOHAIRIC)


def test_a_late_answer_never_replaces_a_newer_one(page):
    held = []
    page.route(
        "**/1.0/",
        lambda route: held.append(route) if HOUSE in route.request.post_data else route.continue_(),
    )
    with page.expect_request("**/1.0/"):
        page.fill("#source", HOUSE)
    translate(page, LIGHT, "light")
    held[0].continue_()
    page.wait_for_timeout(500)
    expect(page.locator("#english")).not_to_contain_text("house")


def test_the_keyboard_and_latin_keys(page):
    page.click("#show-keyboard")
    for name in ("alpha", "ni", "stroke", "omicron", "beta", "delete", "kappa", "space"):
        page.get_by_role("button", name=name, exact=True).last.press(
            "Enter"
        ) if name != "delete" else page.locator("#keys button").last.click()
    page.check("#latin")
    page.locator("#source").press_sequentially("pe Pouoein mpkocmoc")
    expect(page.locator("#source")).to_have_value("ⲁⲛ̅ⲟⲕ ⲡⲉ Ⲡⲟⲩⲟⲉⲓⲛ ⲙⲡⲕⲟⲥⲙⲟⲥ")
    expect(page.locator("#english")).to_contain_text("light")


def test_font_and_glossary(page):
    page.fill("#source", "peje pjoeic naf je bwk epekyi")
    expect(page.locator("#error")).to_contain_text("Coptic Standard")
    page.click("#options summary")
    page.select_option("#font", "cs")
    page.fill("#glossary", "ⲏⲓ = home")
    expect(page.locator("#english")).to_contain_text("home")


def test_a_dropped_file_keeps_its_ids_and_the_users_text(page):
    page.fill("#source", HOUSE)
    drop(page, "broken.xml", "<TEI>\n<text>")
    expect(page.locator("#error")).to_contain_text("broken.xml: line 2")
    drop(page, "verses.csv", f"id,coptic\nJn 8:12,{LIGHT}\n")
    expect(page.locator(".place")).to_have_text("Jn 8:12")
    page.select_option("#format", "jsonl")
    assert json.loads(download(page, "#download").read_text())["id"] == "Jn 8:12"
    page.click("#undo")
    expect(page.locator("#source")).to_have_value(HOUSE)


def test_a_correction_survives_edits_and_a_reload(page):
    translate(page, LIGHT, "light")
    page.get_by_role("button", name="Edit", exact=True).click()
    page.locator(".sentence textarea").fill('=I am "the lamp".')
    page.keyboard.press("Enter")
    translate(page, f"{HOUSE}.\n\n2 {LIGHT.upper()}.", "house")
    page.reload()
    expect(page.locator("#english")).to_contain_text('2 =I am "the lamp".')
    assert [pair[:3] for pair in read_pairs(download(page, "#pairs"))] == [
        (LIGHT, '=I am "the lamp".', "sahidic")
    ]
    page.click("#copy")
    expect(page.locator("#status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").split("\n")[1:] == [
        "",
        '2 =I am "the lamp".',
    ]


def test_picking_a_candidate_and_downloading(page):
    translate(page, HOUSE, "house")
    page.get_by_role("button", name="Alternatives").click()
    candidate = page.locator(".candidates button").first
    chosen = candidate.inner_text()
    candidate.click()
    cells = docx.Document(download(page, "#download")).tables[0].rows[-1].cells
    assert [cell.text for cell in cells[:3]] == ["1", HOUSE, chosen]


def test_a_chapter_fills_in_and_can_be_cancelled(page):
    lines = [f"{n} {coptic}." for n, (coptic, _) in enumerate(PAIRS)] + ["Amen"] * 20
    page.route(
        "**/1.0/", lambda route: route.continue_() if lines[0] in route.request.post_data else None
    )
    page.fill("#source", "\n".join(lines))
    expect(page.locator("#english")).to_contain_text("15 ")
    expect(page.locator("#progress")).to_be_visible()
    page.click("#cancel")
    expect(page.locator("#download")).to_be_disabled()
    page.unroute_all(behavior="ignoreErrors")
    page.click("#retry")
    expect(page.locator("#status")).to_contain_text(f"{len(PAIRS)} sentences")
    page.select_option("#format", "text")
    english = download(page, "#download").read_text().splitlines()
    assert [line.split()[0] for line in english] == [line.split()[0] for line in lines]


def test_a_stopped_server(page):
    with serving("--workers", "1") as own:
        page.goto(own.url)
        translate(page, HOUSE, "house")
    page.fill("#source", LIGHT)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator("#source")).to_have_value(LIGHT)
    expect(page.locator("#english")).to_be_empty()


def test_markup_stays_text(page):
    markup = "<script>document.title='x'</script><img src=x onerror=alert(1)>"
    translate(page, f"{markup}\n{LIGHT}", markup)
    assert page.locator("main script, main img").count() == 0


def test_drafts_of_format_1_open_and_later_ones_are_left_alone(page):
    corrections = {
        "format": 1,
        "sentences": {
            LIGHT.replace(" ", ""): {"coptic": LIGHT, "dialect": "sahidic", "english": "Mine."}
        },
    }
    store = "([key, value]) => localStorage.setItem(`coptic-serve.${key}`, JSON.stringify(value))"
    page.evaluate(store, ["draft", {"format": 1, "text": LIGHT, "dialect": "sahidic"}])
    page.evaluate(store, ["corrections", corrections])
    page.reload()
    expect(page.locator("#english")).to_have_text("Mine.")
    page.evaluate(store, ["draft", {"format": 2}])
    page.reload()
    translate(page, HOUSE, "house")
    expect(page.get_by_role("alert")).to_contain_text("left as it is")
    assert page.evaluate("localStorage['coptic-serve.draft']") == '{"format":2}'


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 340)])
def test_accessibility(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    translate(page, f"1 {LIGHT}. ⲝⲯⲑ ϫϭⲍⲫ [...] {HOUSE}\nAmen", "light")
    for control in ("#show-keyboard", "#options summary", "#show-normal", ".tools button"):
        page.locator(control).first.click()
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
