"""The playground, in headless Chromium."""

import os
import shutil

import pytest
from sample import BLOCK, GHOST, HEAD, STATEMENT, TYPED
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from terminal import wait_until


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in [
        "headless",
        "disable-gpu",
        "disable-quic",
        "disable-background-networking",
        "disable-component-update",
    ]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


# The real daemon answers, but the ghost is the untyped rest of a script. The last request stays in `window.asked`.
SCRIPT_THE_GHOST = """
const [script, start] = arguments;
window.realFetch ??= window.fetch;
window.fetch = async (route, options) => {
  const response = await realFetch(route, options);
  if (route !== "complete" || !response.ok) return response;
  const answer = await response.json();
  window.asked = JSON.parse(options.body);
  const typed = asked.prefix.slice(asked.prefix.lastIndexOf(start));
  if (answer.ghost) answer.ghost.text = script.startsWith(typed) ? script.slice(typed.length) : "";
  return Response.json(answer);
};"""


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        browser.get(url)
        self.editor = self.find("#source")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.browser.execute_script(script, selector)

    def source(self):
        return self.editor.get_property("value")

    def replace_source(self, text):
        """As a paste does; ChromeDriver cannot type an emoji."""
        script = "arguments[0].select(); document.execCommand('insertText', false, arguments[1])"
        self.browser.execute_script(script, self.editor, text)

    def summon_ghost(self, line_start="", script=STATEMENT, below=""):
        self.browser.execute_script(SCRIPT_THE_GHOST, script, TYPED)
        self.replace_source(HEAD + line_start + below)
        self.editor.send_keys(Keys.LEFT * len(below), TYPED)
        wait_until(lambda: self.texts("#ghost") == [script.removeprefix(TYPED)], lambda: self.find("body").text)


@pytest.fixture
def page(browser, serve):
    return Page(browser, serve())


def test_it_opens_with_an_example_and_its_predictions(page):
    wait_until(lambda: page.texts("#painted .member") and page.texts("#suggestions li"))
    assert any(row.startswith("@ident") for row in page.texts("#types li"))
    share = page.find("#types .bar span").size["width"] / page.find("#types .bar").size["width"]
    assert 100 * share == pytest.approx(float(page.find("#types .percent").text.rstrip("%")), abs=1)
    assert any(about.startswith(("parameter", "member")) for about in page.texts("#suggestions .about"))
    assert page.find("#status").text.endswith(" ms")


def test_it_loads_nothing_from_elsewhere_and_logs_no_error(browser, serve):
    browser.get_log("browser")
    url = serve()
    Page(browser, url).summon_ghost()
    loaded = browser.execute_script("return performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert set(loaded) == {f"{url}/complete", f"{url}/lex"}
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("line_start", ["", "/* 🙂 é */ "])
def test_tab_takes_the_ghost_and_the_tokens_are_coloured_in_place(page, line_start):
    page.summon_ghost(line_start)
    page.editor.send_keys(Keys.TAB)
    assert page.source() == HEAD + line_start + STATEMENT
    members = ["quantity"] * page.source().count("quantity")
    wait_until(lambda: page.texts("#painted .member") == members)


def test_ctrl_right_takes_one_token_and_undo_takes_it_back(page):
    page.summon_ghost()
    page.editor.send_keys(Keys.CONTROL, Keys.RIGHT)
    assert page.source() == HEAD + TYPED + "quantity"
    page.editor.send_keys(Keys.CONTROL, "z")
    assert not page.source().endswith(TYPED + "quantity")


def test_several_lines_are_taken_whole_or_in_parts(page):
    page.summon_ghost(script=BLOCK)
    page.editor.send_keys(Keys.CONTROL, Keys.DOWN, Keys.DOWN, Keys.RIGHT)
    assert page.source() == HEAD + STATEMENT + "\n\tif (item)\t{\n\t   /"
    page.editor.send_keys(Keys.TAB)
    assert page.source() == HEAD + BLOCK


def test_one_undo_takes_several_lines_back(page):
    page.summon_ghost(script=BLOCK)
    page.editor.send_keys(Keys.TAB)
    page.editor.send_keys(Keys.CONTROL, "z")
    assert (HEAD + TYPED).startswith(page.source())


def test_a_click_below_a_ghost_lands_where_the_text_is_shown(page):
    page.summon_ghost(script=BLOCK, below="\n7;\n\n\n\n\n\n\n\n")
    wait_until(lambda: "7" in page.texts("#painted .literal"))
    seven = page.browser.find_elements(By.CSS_SELECTOR, "#painted .literal")[-1]
    ActionChains(page.browser).move_to_element(seven).move_by_offset(-2, 0).click().perform()
    assert page.editor.get_property("selectionStart") == page.source().index("7;")


def test_moving_brings_no_ghost_and_the_original_is_the_text_at_the_start(page):
    original = page.source()
    page.summon_ghost()
    page.editor.send_keys(Keys.LEFT, Keys.RIGHT)
    asked = wait_until(lambda: page.browser.execute_script("return !asked.ghost && asked"))
    assert asked["original"] == original
    assert page.texts("#ghost") == [""]


def test_a_click_on_a_suggestion_replaces_what_was_typed(page):
    page.summon_ghost()
    page.editor.send_keys("qu")
    wait_until(lambda: page.browser.execute_script("return asked.prefix").endswith("qu"))
    wait_until(lambda: page.texts("#ghost") == [GHOST.removeprefix("qu")])
    page.find("#suggestions button").click()
    assert page.source() == HEAD + TYPED + "quantity"


def test_escape_then_tab_leaves_the_editor(page):
    page.summon_ghost()
    page.editor.send_keys(Keys.ESCAPE, Keys.TAB)
    assert page.source() == HEAD + TYPED
    assert page.browser.switch_to.active_element != page.editor


def test_markup_in_the_source_stays_text(page):
    markup = '"<img src=x><b>bold</b>"'
    page.replace_source(f"puts({markup});\n" * 20 + "puts(")
    wait_until(lambda: markup in page.texts("#painted .literal") and markup in page.texts("#suggestions .literal"))
    assert page.texts("img, b") == []


def test_it_asks_for_the_token_until_it_gets_the_right_one(browser, serve):
    page = Page(browser, serve("secret"))
    token = page.find("#token")
    for attempt in ["wrong", "secret"]:
        wait_until(token.is_displayed)
        token.clear()
        token.send_keys(attempt, Keys.ENTER)
    page.summon_ghost()
    assert not token.is_displayed()
