"""The labelling page in Chromium, opened from a file as a user opens it."""

import shutil
import zipfile

import pytest
import ssmt
import toy
from conftest import PATIENCE
from ssmt.formats.links import GoldLinks
from ssmt.labelling import write_gold_page, write_page

pytest.importorskip("selenium")

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

PAIRS = toy.tokenized_pairs(toy.TEST)[:4]
MODEL = GoldLinks(toy.LINKS)
MARKS = {f"{i}-{j}": "sure" for i, j in toy.LINKS}
LONG = tuple(" ".join(side) for side in toy.sides(toy.tokenized_pairs(toy.TEST)[:5]))


@pytest.fixture(scope="module")
def aligner():
    return ssmt.Aligner.train(toy.tokenized_pairs(toy.TRAIN))


class Page:
    def __init__(self, browser, folder, aligner):
        self.browser, self.folder, self.aligner = browser, folder, aligner
        self.path = folder / "round-1.html"

    def edit(self, pairs=PAIRS, **options):
        write_page(self.path, pairs, self.aligner, **options)
        self.open()

    def compare(self, gold):
        write_gold_page(self.path, gold, self.aligner)
        self.open()

    def open(self):
        # What is left of a small laptop's screen under a browser's bars.
        screen = {"width": 1366, "height": 650, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get(self.path.as_uri())
        self.wait_until(lambda: self["place"].text)

    def reload(self):
        self.wait_until(lambda: not self.asks_before_leaving())
        self.browser.refresh()
        self.wait_until(lambda: self["place"].text)

    def wait_until(self, condition):
        WebDriverWait(self.browser, PATIENCE, 0.05).until(lambda _: condition())

    def asks_before_leaving(self):
        script = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        return self.browser.execute_script(script)

    def __getitem__(self, id):
        return self.browser.find_element("id", id)

    def press(self, *keys, holding=None):
        chain = ActionChains(self.browser)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            chain.send_keys(*keys).perform()

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map((it) => {expression})"
        return self.browser.execute_script(script, selector)

    def cells(self, attribute="mark"):
        return dict(self.each(f"#grid [data-{attribute}]", f"[it.id, it.dataset.{attribute}]"))

    def cursor(self):
        return self.each(".cursor", "it.id")[0]

    def saved(self):
        self["save"].click()
        path = self.folder / "round-1.zip"
        self.wait_until(lambda: zipfile.is_zipfile(path))
        shutil.unpack_archive(path, self.folder)
        path.unlink()
        return ssmt.GoldCorpus.read(*(path.with_suffix(end) for end in (".source", ".target", ".gold")))


@pytest.fixture
def page(browser, tmp_path, aligner):
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    yield Page(browser, tmp_path, aligner)
    browser.get("about:blank")
    browser.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": "file://", "storageTypes": "indexeddb"})
    # A script's error is logged, and so is any request, since the page's policy refuses them all.
    assert browser.get_log("browser") == []


def test_the_grid_starts_with_the_models_links(page):
    page.edit()
    assert page.cells() == MARKS
    assert page.each("#grid tbody th", "it.textContent") == PAIRS[0][0].split()
    assert page.each("#grid thead span", "it.textContent") == PAIRS[0][1].split()
    assert (page["source"].text, page["target"].text) == PAIRS[0]
    assert (page["place"].text, page["count"].text) == ("Pair 1 of 4", "0 of 4 done")
    assert not page["no-storage"].is_displayed()
    assert not page["scores"].is_displayed()


def test_uncertain_links_are_tinted_and_can_be_visited(page, aligner):
    pair = ("le chat dort sur un robot", "a cat sleeps on the old robot")
    (found,) = aligner.align([pair], threshold=0.01)
    posteriors = {f"{i}-{j}": round(p, 2) for (i, j), p in zip(found.links, found.probabilities, strict=True)}
    uncertain = [name for name, p in posteriors.items() if 0.1 <= p <= 0.9 and name != "0-0"]
    page.edit([pair])
    assert len(uncertain) > 1
    for name in uncertain:
        page.press("u")
        assert page.cursor() == name
        assert page["probability"].text == f"model: {posteriors[name]:.0%}"
        assert "rgba(255, 184, 28, 0." in page[name].value_of_css_property("background-image")
    assert "rgba(255, 184, 28, 0)" in page["5-0"].value_of_css_property("background-image")


def test_the_mouse_cycles_and_clears_a_cell(page):
    page.edit()
    for expected in ({"2-5": "sure"}, {"2-5": "possible"}, {}):
        page["2-5"].click()
        assert page.cells() == MARKS | expected
    ActionChains(page.browser).context_click(page["3-3"]).perform()
    assert MARKS.keys() - page.cells().keys() == {"3-3"}
    assert page.each("#grid .unlinked", "it.textContent") == [side.split()[3] for side in PAIRS[0][::-1]]
    page["reset"].click()
    assert page.cells() == MARKS


def test_keys_move_mark_and_undo_across_pairs(page):
    page.edit()
    page.press(Keys.UP, Keys.LEFT, Keys.DOWN, Keys.DOWN, Keys.RIGHT * 9, Keys.LEFT, Keys.SPACE)
    assert page.cells() == MARKS | {"2-6": "sure"}
    page.press("n", Keys.SPACE)
    assert (page["place"].text, page.cells()) == ("Pair 2 of 4", MARKS | {"0-0": "possible"})
    page.press("z")
    assert page.cells() == MARKS
    page.press("z", holding=Keys.CONTROL)
    assert (page["place"].text, page.cells()) == ("Pair 1 of 4", MARKS)
    page.press("z", holding=Keys.SHIFT)
    assert page.cells() == MARKS | {"2-6": "sure"}
    page.press("p", "n" * 5, "x")
    assert (page["place"].text, "0-0" in page.cells()) == ("Pair 4 of 4", False)


def test_keys_work_on_the_grid_after_a_button_is_clicked(page):
    page.edit()
    page["next"].click()
    page.press(Keys.SPACE)
    assert (page["place"].text, page.cells()["0-0"]) == ("Pair 2 of 4", "possible")


def test_a_held_key_or_a_double_click_passes_only_one_pair(page):
    page.edit()
    for is_repeat in (False, True, True):
        key = {"type": "keyDown", "key": "Enter", "code": "Enter", "autoRepeat": is_repeat}
        page.browser.execute_cdp_cmd("Input.dispatchKeyEvent", key)
    assert page["count"].text == "1 of 4 done"
    ActionChains(page.browser).double_click(page["finish"]).perform()
    assert page["count"].text == "2 of 4 done"


def test_only_pairs_that_are_done_are_saved(page):
    page.edit()
    page.press("s")
    assert "none yet" in page["message"].text
    page.press(Keys.SPACE, Keys.RIGHT, Keys.SPACE, Keys.ENTER, "x", "n", Keys.ENTER, "d", "d")
    gold = page.saved()
    assert gold.pairs == [PAIRS[0], PAIRS[2]]
    assert gold.links == [GoldLinks({*toy.LINKS[1:], (0, 1)}, {(0, 0)}), MODEL]
    assert (page.folder / "round-1.gold").read_text().startswith("0?0 0-1 1-2 2-1 ")
    assert page["message"].text == "round-1.zip has 2 pairs. Edited but not done, so left out: 2."
    page.press(Keys.ENTER, Keys.ENTER)
    assert page["message"].text.startswith("Every pair is done")
    assert page.saved().pairs == PAIRS


def test_a_last_pair_without_links_keeps_its_line(page):
    page.edit([PAIRS[0], ("robot", "robot")])
    page.press(Keys.ENTER, "x", Keys.ENTER)
    assert page.saved().links == [MODEL, GoldLinks(())]


def test_work_survives_a_reload_and_belongs_to_one_content(page):
    page.edit()
    page.press(Keys.ENTER, Keys.SPACE)
    page.reload()
    assert (page["place"].text, page["count"].text) == ("Pair 2 of 4", "1 of 4 done")
    assert page.cells() == MARKS | {"0-0": "possible"}
    page.edit(PAIRS[::-1])
    assert (page["place"].text, page["count"].text) == ("Pair 1 of 4", "0 of 4 done")
    page.edit()
    assert page["count"].text == "1 of 4 done"


def test_no_reload_loses_work(page):
    page.edit()
    for column in range(8):
        page.press(Keys.DOWN * 7, Keys.RIGHT * column, "x", Keys.SPACE)
        page.reload()
    assert page.cells() == MARKS | {f"7-{column}": "sure" for column in range(8)}


def test_two_tabs_share_their_work(page):
    page.edit()
    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    page.open()
    page.press(Keys.SPACE, "d")
    page.browser.close()
    page.browser.switch_to.window(first)
    page.wait_until(lambda: page["count"].text == "1 of 4 done")
    assert page.cells() == MARKS | {"0-0": "possible"}


def test_without_storage_the_page_says_so_and_still_saves(page):
    refusal = "Object.defineProperty(window, 'indexedDB', {get() { throw new DOMException('off') }})"
    script = page.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": refusal})
    page.edit()
    page.browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert page["no-storage"].is_displayed()
    page.press(Keys.ENTER)
    assert page.asks_before_leaving()
    assert page.saved().pairs == PAIRS[:1]
    assert not page.asks_before_leaving()


def test_the_page_says_so_when_a_write_fails(page):
    page.edit()
    page.browser.execute_script("IDBTransaction.prototype.commit = IDBTransaction.prototype.abort")
    page.press(Keys.SPACE)
    page.wait_until(page["no-storage"].is_displayed)
    assert page.cells()["0-0"] == "possible"


def test_text_stays_text(page):
    source = "</script> <!-- <script>document.title='x'</script> &amp; & $style ${content} \\u003c \\ \" ]]>"
    target = "<img/src=x> --> a\u2028b __proto__ ||| \0 😀 \u202eabc e\u0301"
    with pytest.warns(ssmt.SsmtWarning, match="Unicode space"):
        page.edit([(source, target)])
    assert page.each("#source span", "it.textContent") == source.split()
    assert page.each("#grid thead span", "it.textContent") == target.split()
    assert page.browser.title == "round-1: word links"
    page.press(Keys.ENTER)
    assert page.saved().pairs == [(source, " ".join(target.split()))]


def test_a_raw_token_with_spaces_stays_one_token(page):
    page.edit([('<a href="x y">1\u00a0000 robots</a>', "{{ n }} robots.")], raw=True)
    page["3-2"].click()
    page.press(Keys.ENTER)
    shown = page.cells()
    gold = page.saved()
    assert gold.pairs == [('<a_href="x_y"> 1_000 robots </a>', "{{_n_}} robots .")]
    assert {f"{i}-{j}" for i, j in gold.links[0].possible} == shown.keys()


def test_right_to_left_text_runs_leftwards_even_after_a_latin_name(page):
    page.edit([("iPhone هو هاتف جديد", "iPhone הוא טלפון חדש מאוד")])
    for selector in ("#source span", "#target span", "#grid thead [scope]"):
        lefts = page.each(selector, "it.getBoundingClientRect().left")
        assert lefts == sorted(lefts, reverse=True)
    page.press(Keys.LEFT)
    assert page.cursor() == "0-1"


def test_chinese_column_labels_stand_upright(page):
    pair = ("the robot sees the train", "机器人 看见 火车")
    page.edit([pair])
    assert set(page.each("#grid thead span", "getComputedStyle(it).writingMode")) == {"vertical-rl"}
    page.press(Keys.ENTER)
    assert page.saved().pairs == [pair]


def test_forty_words_fit_a_laptop_and_longer_pairs_scroll_with_the_cursor(page):
    page.edit([LONG, tuple(f"{side} {side}" for side in LONG)])
    assert page.each(
        "#board, aside", "it.scrollHeight - it.clientHeight + it.scrollWidth - it.clientWidth"
    ) == [0, 0]
    on_top = "(({x, y}) => document.elementFromPoint(x + 5, y + 5) === it)(it.getBoundingClientRect())"
    for keys in ("n" + (Keys.DOWN + Keys.RIGHT) * 79, (Keys.UP + Keys.LEFT) * 70):
        page.press(keys)
        assert page.each(".cursor", on_top) == [True]


def test_links_are_shown_against_gold_with_the_scores_of_evaluate(page):
    first = GoldLinks({*toy.LINKS[2:], (0, 1)}, {(0, 0), (4, 5)})
    gold = ssmt.GoldCorpus([*PAIRS[:2], ("robot", "")], [first, MODEL, []])
    with pytest.warns(ssmt.SsmtWarning, match="an empty side"):
        page.compare(gold)
    differences = {"1-2": "wrong", "0-1": "missed", "4-5": "optional"}
    assert page.cells("outcome") == dict.fromkeys(MARKS, "correct") | differences
    one = ssmt.evaluate_alignment([toy.LINKS], [first])
    total = ssmt.evaluate_alignment([toy.LINKS, toy.LINKS, []], gold.links)
    assert page["pair-scores"].text == f"This pair {one.aer:.2f} 7 1 1"
    assert page["total-scores"].text == f"All pairs {total.aer:.2f} 15 1 1"
    page.press("n", "n", Keys.SPACE, Keys.DOWN, "u")
    assert list(page.saved()) == list(gold)


def test_correcting_gold_changes_the_scores_and_the_saved_file(page):
    page.compare(ssmt.GoldCorpus(PAIRS[:1], [toy.LINKS[1:]]))
    assert page.cells("outcome")["0-0"] == "wrong"
    page["0-0"].click()
    assert page["total-scores"].text == "All pairs 0.00 8 0 0"
    assert page.saved().links == [MODEL]
