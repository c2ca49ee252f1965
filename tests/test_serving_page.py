"""The translator's page in Chromium."""

import os

import pytest
import toy
from conftest import PATIENCE
from servers import KEY, Server, folder_with

pytest.importorskip("selenium")
pytest.importorskip("starlette")

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

FRENCH, ENGLISH = toy.sides(toy.pairs(toy.TEST))


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(folder_with(model, tmp_path_factory), "fr-en.ssmt") as server:
        yield server


class Page:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def visit(self, server):
        self.browser.get(server.url)
        self.until(lambda: self.texts("#direction option"))

    def choose(self, lines, name="work.txt"):
        (self.folder / name).write_text("\n".join(lines), encoding="utf-8")
        self.browser.find_element("id", "file").send_keys(str(self.folder / name))

    def open(self, lines, name="work.txt"):
        self.choose(lines, name)
        self.until(lambda: self.texts("#name") == [name] and self.text)

    def until(self, condition):
        return WebDriverWait(self.browser, PATIENCE, 0.02).until(lambda _: condition())

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)", selector
        )

    @property
    def text(self):
        return self.run("return document.getElementById('text').value")

    def press(self, *keys, holding=None):
        chain = ActionChains(self.browser, duration=0)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            chain.send_keys(*keys).perform()

    def type_over(self, text):
        self.press("a", holding=Keys.CONTROL)
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def confirm(self):
        before = self.texts("#count")
        self.press(Keys.ENTER)
        self.until(lambda: self.texts("#count") != before)

    def downloaded(self, name):
        self.until(lambda: (self.folder / name).exists() and (self.folder / name).stat().st_size)
        return (self.folder / name).read_text(encoding="utf-8")


@pytest.fixture
def page(browser, server, tmp_path):
    page = Page(browser, tmp_path)
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.visit(server)
    yield page
    page.run("localStorage.clear(); sessionStorage.clear()")
    # The browser also logs the refusals that a test provokes. Anything else is a fault or breaks the CSP.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_a_confirmation_improves_later_drafts_but_not_edited_ones(page):
    page.open(["Le vélo noir voit le train.", "Le robot tire le vélo.", "Le camion rouge pousse le vélo."])
    page.press(Keys.DOWN, holding=Keys.ALT)
    page.type_over("My own vélo")
    page.press(Keys.UP, holding=Keys.ALT)
    page.type_over("The black bicycle sees the train.")
    page.confirm()
    page.until(lambda: "bicycle" in page.texts(".target")[2])
    assert (page.text, page.texts(".status")) == ("My own vélo", ["✓", "edited", "updated"])

    page.press("s", holding=Keys.CONTROL)
    assert page.downloaded("work.en.txt").split("\n") == page.texts(".target")
    page.browser.find_element("id", "tmx").click()
    assert page.downloaded("work.en.tmx").count("<tu>") == 1


def test_a_completion_is_taken_by_the_word_or_whole(page):
    page.open(["Le train rouge voit le robot noir."])
    page.type_over("The red tra")
    page.until(lambda: page.texts(".ghost") == ["in sees the black robot."])
    page.press(Keys.TAB, Keys.TAB)
    assert page.text == "The red train sees"
    page.press(Keys.ENTER, holding=Keys.ALT)
    assert page.text == "The red train sees the black robot."
    # With nothing on offer, Tab leaves the field, so that the keyboard reaches the rest of the page.
    page.press(Keys.TAB)
    assert page.run("return document.activeElement.id") != "text"


def test_a_doubtful_word_is_marked_and_selected(page):
    page.open(["😀 Le robot noir voit le zeppelin."])
    assert page.texts("#backdrop .doubtful") == ["zeppelin"]
    page.press(Keys.F8)
    page.until(lambda: page.texts(".linked") == ["zeppelin"])
    # A word that the translator types is no longer in doubt, even if it is the model's.
    page.press("zeppelin!")
    assert (page.text, page.texts("#backdrop .doubtful")) == ("😀 The black robot sees the zeppelin!.", [])


def test_alternatives_and_matches_are_chosen_by_number(page, server):
    for verb in ("hauls", "tows"):
        server.ask(
            "/suggest",
            q=f"Le robot noir hale le train {len(verb)}.",
            s=f"The black robot {verb} the train {len(verb)}.",
        )
    page.open(["Le robot noir hale le train 7."])
    draft = page.text
    old, new = ("tows", "hauls") if "tows" in draft else ("hauls", "tows")
    page.press(Keys.RIGHT * (draft.index(old) + 1))
    choices = page.until(lambda: new in " ".join(texts := page.texts("#alternatives div")) and texts)
    page.press(str(next(at for at, text in enumerate(choices, 1) if new in text)), holding=Keys.CONTROL)
    assert page.text == draft.replace(old, new)
    page.press("z", holding=Keys.CONTROL)
    assert page.text == draft

    match = page.until(lambda: page.texts("#matches kbd + div"))[0]
    assert sorted(page.texts("#matches .differs")) == ["4", "5"]
    page.press("6", holding=Keys.CONTROL)
    assert page.text == match != draft


def test_selected_source_words_get_alternatives(page):
    page.open(["Le tracteur rapide pousse le bateau neuf."])
    source = page.browser.find_element("css selector", ".source")
    offset = page.run(
        """const box = arguments[0].getBoundingClientRect();
        const walker = document.createTreeWalker(arguments[0], 4);
        while (!walker.nextNode().data.includes("pousse"));
        const range = new Range();
        range.setStart(walker.currentNode, walker.currentNode.data.indexOf("ousse"));
        range.collapse(true);
        return range.getBoundingClientRect().x - box.x - box.width / 2""",
        source,
    )
    ActionChains(page.browser, duration=0).move_to_element_with_offset(
        source, offset, 0
    ).double_click().perform()
    page.until(lambda: page.texts(".linked") == ["pousse"] and "pushes" in page.texts("#alternatives div"))
    page.press("shoves")
    assert page.text == "The fast tractor shoves the new boat."


def test_a_broken_format_string_is_refused_with_the_reason(page):
    page.open(["#, c-format", 'msgid "Le robot voit %s"', 'msgstr ""'], "app.pot")
    page.type_over("The robot spots %d")
    page.press(Keys.ENTER)
    assert "keep the placeholders %s" in page.until(lambda: page.texts("#problem")[0])
    page.press(Keys.BACKSPACE, "s")
    page.confirm()
    page.press("s", holding=Keys.CONTROL)
    catalogue = page.downloaded("app.en.po")
    assert 'msgstr "The robot spots %s"' in catalogue
    assert "fuzzy" not in catalogue


def test_text_is_never_markup_and_runs_in_its_own_direction(page):
    markup = '<img src="x"> <b>robot</b>'
    page.open([markup, "الروبوت الأحمر"], "<i>.txt" if os.name == "posix" else "i.txt")
    page.confirm()
    page.until(lambda: page.text == "الروبوت الأحمر")
    assert (page.texts("img, b, i"), page.texts(".source")[0]) == ([], markup)
    directions = (
        "return [...document.querySelectorAll(arguments[0])].map((it) => getComputedStyle(it).direction)"
    )
    assert page.run(directions, ".source, #backdrop, #text") == ["ltr", "rtl", "rtl", "rtl"]


def test_the_enter_of_an_input_method_confirms_nothing(page, server):
    page.open(["Un mot", FRENCH[1]])
    page.press("a", holding=Keys.CONTROL)
    send = page.browser.execute_cdp_cmd
    send("Input.imeSetComposition", {"text": "たんご", "selectionStart": 3, "selectionEnd": 3})
    send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "code": "Enter"})
    assert (page.text, page.texts(".ghost")) == ("たんご", [""])
    send("Input.insertText", {"text": "単語"})
    page.confirm()
    kept = (server.folder / "fr-en.corrections.tsv").read_text(encoding="utf-8")
    assert "Un mot\t単語\n" in kept
    assert "たんご" not in kept


def test_a_long_file_is_drafted_as_it_is_scrolled(page):
    french, english = toy.sides(toy.pairs(slice(600, 900)))
    page.open(french)
    assert page.texts(".target")[-1] == ""
    page.run("document.querySelector('.block:last-child .row:last-child').scrollIntoView()")
    assert page.until(lambda: page.texts(".target")[-1]).split()[1:3] == english[-1].split()[1:3]


def test_work_survives_a_reload_and_a_restart_of_a_server_with_a_key(page, model, tmp_path_factory):
    folder = folder_with(model, tmp_path_factory)
    with Server(folder, "fr-en.ssmt", key=KEY) as server:
        page.visit(server)
        page.choose(FRENCH[:3])
        page.until(lambda: page.texts("dialog[open]"))
        page.press(KEY, Keys.ENTER)
        page.until(lambda: page.text == ENGLISH[0])
        page.confirm()
        page.type_over("Half a sent")
        page.browser.refresh()
        page.until(lambda: page.text == "Half a sent")
        assert page.texts(".status")[:2] == ["✓", "edited"]
    page.press(Keys.ENTER)
    assert "does not answer" in page.until(lambda: page.texts("#alert")[0])
    with Server(folder, "fr-en.ssmt", key=KEY, port=server.port) as server:
        page.confirm()
        assert server.translate(FRENCH[1], api_key=KEY) == "Half a sent"
