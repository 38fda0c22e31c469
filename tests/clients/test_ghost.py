"""How Vim, Neovim and Emacs show and take a ghost, against a mock of the program."""

import json
from pathlib import Path

import pytest
from editors import Emacs, in_both_vims, in_every_editor, over_http, summon_ghost
from sample import BLOCK, GHOST, STATEMENT, TYPED, source
from terminal import CTRL_DOWN, CTRL_RIGHT, ENTER, LEFT, TAB, ctrl


@pytest.fixture
def edit(edit, kind, home):
    def start(text=None, script=STATEMENT, **options):
        (home / "script").write_text(script)
        return edit(text, program=str(Path(__file__).with_name("mock_program.py")), **options)

    return start


@in_every_editor
@pytest.mark.parametrize(
    ("line_start", "line_end"),
    [("", "\n"), ("", "\r\n"), ("/* 🙂 é */ ", "\n"), ("/* \udce9 */ ", "\n")],
    ids=["plain", "crlf", "emoji", "latin1"],
)
def test_tab_takes_the_ghost(edit, line_start, line_end):
    editor = summon_ghost(edit(source(line_start).replace("\n", line_end)))
    editor.type(TAB)
    assert editor.save_and_quit() == source(line_start + STATEMENT).replace("\n", line_end)


@in_every_editor
def test_a_ghost_that_is_not_taken_stays_out_of_the_file(edit):
    assert summon_ghost(edit()).save_and_quit() == source(TYPED)


@in_every_editor
def test_ctrl_right_takes_one_token_at_a_time(edit):
    editor = summon_ghost(edit())
    editor.type(CTRL_RIGHT * 2)
    assert editor.save_and_quit() == source(TYPED + "quantity =")


@in_every_editor
def test_tab_right_after_typing_into_the_ghost_takes_the_rest(edit):
    editor = summon_ghost(edit())
    editor.type(GHOST[:3] + TAB)
    assert editor.save_and_quit() == source(STATEMENT)


@in_every_editor
def test_tab_keeps_its_binding_once_the_ghost_is_stale(edit, kind):
    editor = summon_ghost(edit(configuration=kind.BIND_TAB))
    editor.type("// " + TAB)
    assert editor.save_and_quit() == source(TYPED + "// /*tab*/")


@in_every_editor
def test_moving_the_cursor_dismisses_the_ghost(edit):
    editor = summon_ghost(edit())
    editor.type(LEFT)
    editor.wait_for_line(TYPED)
    editor.type(CTRL_RIGHT)
    assert editor.save_and_quit() == source(TYPED)


@in_both_vims
def test_a_buffer_mapping_of_tab_comes_back_after_the_ghost(edit):
    editor = summon_ghost(edit(configuration="autocmd FileType c inoremap <buffer> <expr> <Tab> '/*' .. 6 * 7 .. '*/'"))
    editor.type(TAB + "// " + TAB)
    assert editor.save_and_quit() == source(STATEMENT + "// /*42*/")


@in_both_vims
def test_tab_belongs_to_an_open_popup(edit):
    editor = summon_ghost(edit(configuration="inoremap <expr> <Tab> pumvisible() ? '<C-E>/*popup*/' : ''"))
    editor.type(ctrl("n"))
    editor.terminal.wait_until(lambda: not editor.terminal.cursor_row().endswith(GHOST))
    editor.type(TAB)
    assert editor.save_and_quit() == source(TYPED + "/*popup*/")


@in_every_editor
def test_undo_takes_the_ghost_back(edit, kind):
    editor = summon_ghost(edit())
    editor.type(TAB + editor.UNDO)
    # Vim undoes a whole insertion, Emacs one command.
    assert editor.save_and_quit() == source(TYPED if kind is Emacs else "")


@in_both_vims
def test_dot_repeats_what_was_typed_and_taken(edit):
    editor = summon_ghost(edit(source("", "")))
    editor.type(TAB + editor.NORMAL + "j.")
    assert editor.save_and_quit() == source(STATEMENT, STATEMENT)


@in_every_editor
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_several_lines_go_in_as_they_are_shown(edit, kind, line_end):
    editor = summon_ghost(edit(source("").replace("\n", line_end), BLOCK, configuration=kind.INDENT_OTHERWISE))
    editor.wait_for_rows(*BLOCK.expandtabs().split("\n"), "}")
    assert editor.terminal.screen.cursor.x == len(TYPED)
    editor.type(TAB)
    assert editor.save_and_quit() == source(BLOCK).replace("\n", line_end)


@in_every_editor
def test_a_ghost_may_begin_with_a_line_break(edit):
    editor = edit(script=BLOCK)
    editor.type(editor.START_TYPING + STATEMENT)
    editor.wait_for_rows(*BLOCK.expandtabs().split("\n"), "}")
    assert editor.terminal.screen.cursor.x == len(STATEMENT)
    editor.type(CTRL_RIGHT)
    assert editor.save_and_quit() == source(STATEMENT + "\n\tif")


@in_every_editor
def test_typing_a_line_break_through_the_ghost_leaves_its_later_lines(edit):
    editor = summon_ghost(edit(script=STATEMENT + "\nfirst();\nsecond();"))
    editor.type(GHOST + ENTER)
    editor.wait_for_rows("first();", "second();", "}")
    assert editor.terminal.screen.cursor.x == 0
    editor.type(TAB)
    assert editor.save_and_quit() == source(STATEMENT, "first();", "second();")


@in_every_editor
@pytest.mark.parametrize("count", [1, 3, 4])
def test_ctrl_down_takes_a_line_at_a_time(edit, kind, count):
    editor = summon_ghost(edit(script=BLOCK, configuration=kind.INDENT_OTHERWISE))
    editor.type(CTRL_DOWN * count)
    last = [line for line in BLOCK.split("\n") if line][count - 1]
    assert editor.save_and_quit() == source(BLOCK[: BLOCK.index(last)] + last)


@in_every_editor
def test_one_undo_takes_all_the_lines_back(edit, kind):
    editor = summon_ghost(edit(script=BLOCK))
    editor.type(TAB + editor.UNDO)
    assert editor.save_and_quit() == source(TYPED if kind is Emacs else "")


@in_both_vims
def test_the_editor_indents_again_after_several_lines_and_dot_repeats_them(edit):
    block = STATEMENT + "\n\tfirst();\n\tsecond();"
    editor = summon_ghost(edit(source("", ""), block, configuration="autocmd BufEnter * setlocal autoindent"))
    editor.type(TAB + ENTER + "third();" + editor.NORMAL + "j.")
    assert editor.save_and_quit() == source(*[block + "\n\tthird();"] * 2)


@in_every_editor
def test_a_ghost_shows_before_a_word(edit):
    editor = edit(source("set(last);"), TYPED + "quantity, ")
    editor.type(editor.START_TYPING + LEFT * len("last);") + TYPED)
    editor.wait_for_rows("set(item->quantity, last);")
    assert editor.terminal.screen.cursor.x == len("set(" + TYPED)
    editor.type(TAB)
    assert editor.save_and_quit() == source("set(item->quantity, last);")


def request_after(editor, home, typed):
    def find():
        lines = (home / "requests").read_text().split("\n")[:-1] if (home / "requests").exists() else []
        return next((request for request in map(json.loads, lines) if request["prefix"].endswith(typed)), None)

    editor.type(editor.START_TYPING + typed)
    return editor.terminal.wait_until(find)


@over_http
def test_the_original_outlasts_a_save(edit, home):
    editor = summon_ghost(edit())
    editor.type(editor.SAVE)
    assert request_after(editor, home, "later")["original"] == source("")
    assert editor.file.read_text() == source(TYPED)


@over_http
def test_old_edits_become_part_of_the_original(edit, kind, home):
    editor = summon_ghost(edit(configuration=kind.FORGET_EDITS_AT_ONCE))
    for typed in ["second", "third"]:
        editor.type(editor.SAVE)
        original = request_after(editor, home, typed)["original"]
    assert original in (source(TYPED), source(TYPED + "second"))


@over_http
def test_the_original_of_a_long_file_is_the_stretch_that_is_sent(edit, home):
    text = source("", *(f"/* {number} {'.' * 100} */" for number in range(5000)))
    editor = edit(text)
    request = request_after(editor, home, "added")
    assert len(request["original"]) < len(text)
    assert request["original"] == request["prefix"].removesuffix("added") + request["suffix"]


@over_http
def test_a_file_that_is_read_again_is_its_own_original(edit, kind, home):
    editor = summon_ghost(edit())
    editor.type(editor.SAVE + kind.READ_AGAIN)
    assert request_after(editor, home, "later")["original"] == source(TYPED)
