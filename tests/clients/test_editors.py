"""Vim, Neovim and Emacs, driven through a terminal against the real program."""

import shutil
import signal
import time

import psutil
import pytest
from editors import Emacs, Neovim, in_every_editor, is_running, over_http, summon_ghost
from sample import GHOST, STATEMENT, TYPED, source
from terminal import CTRL_DOWN, ENTER, TAB, ctrl, wait_until


def wait_for_status(editor, status):
    """Asks again whenever the answer is another state, such as "starting"."""

    def reports_it():
        editor.type(ctrl("l"))
        editor.run("status")
        editor.terminal.wait_for("foresee: ")
        return f"foresee: {status}" in editor.terminal.text()

    editor.terminal.wait_until(reports_it)


@pytest.mark.parametrize("kind", [Neovim])
def test_tab_belongs_to_an_open_snippet(edit):
    editor = edit(configuration="inoremap <C-B> <Cmd>lua vim.snippet.expand('item->$1 /*$2*/')<CR>")
    wait_for_status(editor, "ready")
    editor.type("A" + ctrl("b"))
    editor.wait_for_line("/**/")
    editor.type(TAB + "second")
    editor.wait_for_line("/*second*/")
    assert editor.save_and_quit() == source(TYPED + " /*second*/")


@in_every_editor
def test_the_menu_shows_role_and_detail_and_replaces_what_was_typed(edit):
    editor = summon_ghost(edit(source("/* 🙂 */ ")))
    editor.type("qu" + editor.MENU)
    editor.terminal.wait_for("member int")
    editor.type(editor.CHOOSE)
    assert editor.save_and_quit() == source("/* 🙂 */ " + TYPED + "quantity")


@in_every_editor
def test_the_status_names_the_model(edit, project, foresee):
    editor = edit()
    ready = "ready (~/project/)" if isinstance(editor, Emacs) else "ready (~/project)"
    wait_for_status(editor, f"{ready}, shipped model")
    (project / ".foresee").mkdir()
    shutil.copy(foresee.resolve().parents[1] / "share/foresee/model.safetensors", project / ".foresee")
    wait_for_status(editor, f"{ready}, project model")


@in_every_editor
def test_off_stops_the_program_and_on_brings_the_ghost_back(edit):
    editor = edit()
    wait_for_status(editor, "ready (~/project")
    editor.run("off")
    wait_for_status(editor, "off")
    editor.terminal.wait_until(lambda: not editor.servers())
    editor.run("on")
    summon_ghost(editor).type(CTRL_DOWN)
    assert editor.save_and_quit() == source(STATEMENT)


@in_every_editor
@pytest.mark.parametrize("killed", [False, True], ids=["quit", "killed"])
def test_the_program_ends_with_the_editor(edit, killed):
    editor = summon_ghost(edit())
    [server] = editor.servers()
    if killed:
        editor.terminal.process.kill(signal.SIGKILL)
    else:
        editor.save_and_quit()
    assert wait_until(lambda: not is_running(server))


@in_every_editor
def test_typing_goes_on_while_the_program_hangs(edit):
    editor = summon_ghost(edit())
    [server] = editor.servers()
    server.suspend()
    try:
        editor.type(GHOST[0])
        editor.terminal.wait_until(lambda: editor.terminal.screen.cursor.x == len(TYPED) + 1)
        editor.type(GHOST[1:] + " // note")
        editor.terminal.wait_for("// note")
    finally:
        server.resume()
    editor.type(ENTER + TYPED)
    editor.wait_for_line(STATEMENT)
    assert editor.save_and_quit() == source(STATEMENT + " // note", TYPED)


@in_every_editor
def test_a_missing_program_is_reported_once(edit):
    editor = edit(program="/nowhere/foresee")
    editor.terminal.wait_for("foresee: program not found")
    editor.type(editor.START_TYPING + TYPED)
    editor.wait_for_line(TYPED)
    editor.type(editor.SHOW_MESSAGES)
    editor.terminal.wait_until(
        lambda: "Press ENTER" in editor.terminal.text() or "*Messages*" in editor.terminal.text()
    )
    assert editor.terminal.text().count("program not found") == 1
    assert " times]" not in editor.terminal.text()


@in_every_editor
def test_a_crash_is_reported(edit, kind):
    editor = summon_ghost(edit())
    [server] = editor.servers()
    server.kill()
    editor.terminal.wait_for("foresee quit" if kind is Neovim else "foresee: stopped")
    assert editor.save_and_quit() == source(TYPED)


@in_every_editor
def test_a_submodule_belongs_to_its_superproject(edit, project):
    (project / "lib").mkdir()
    (project / "lib/.git").write_text("gitdir: ../.git/modules/lib\n")
    editor = edit(file=project / "lib/src/stock.h")
    wait_for_status(editor, "ready (~/project")
    assert "~/project/lib" not in editor.terminal.rows()[-1]


@in_every_editor
def test_the_home_folder_is_never_a_project(edit, home):
    (home / ".git").mkdir()
    editor = edit(file=home / "stock.c")
    wait_for_status(editor, "ready")
    assert "~" not in editor.terminal.rows()[-1]
    assert "--project" not in editor.servers()[0].cmdline()


@over_http
def test_each_daemon_gets_a_fresh_token_in_its_environment_only(edit):
    tokens = set()
    for _ in range(2):
        editor = summon_ghost(edit())
        [server] = editor.servers()
        token = server.environ()["FORESEE_TOKEN"]
        assert len(bytes.fromhex(token)) == 16
        assert token not in " ".join(server.cmdline())
        tokens.add(token)
        editor.save_and_quit()
    assert len(tokens) == 2


@over_http
def test_a_daemon_of_the_users_own_is_reached_over_one_connection(edit, serve):
    editor = summon_ghost(edit(url=serve("secret"), token="secret"))
    connections = psutil.Process(editor.terminal.process.pid).connections
    [first] = connections("tcp")
    editor.type(GHOST + ENTER + TYPED)
    editor.terminal.wait_until(
        lambda: editor.terminal.text().count(STATEMENT) >= source(STATEMENT).count(STATEMENT) + 1
    )
    assert connections("tcp") == [first]
    assert not editor.servers()


@over_http
def test_a_url_that_cannot_be_used_is_reported(edit):
    editor = edit(url="127.0.0.1")
    editor.type(editor.START_TYPING + TYPED)
    editor.terminal.wait_for("foresee: cannot reach 127.0.0.1")
    assert editor.save_and_quit() == source(TYPED)


@over_http
def test_a_wrong_token_is_reported(edit, serve):
    editor = edit(url=serve("secret"), token="wrong")
    editor.type(editor.START_TYPING + TYPED)
    assert editor.terminal.wait_until(lambda: "token" in editor.terminal.rows()[-1].partition("foresee: ")[2].lower())


@in_every_editor
@pytest.mark.parametrize("is_on", [True, False])
def test_the_setting_for_comments_decides_whether_they_get_a_ghost(edit, kind, is_on):
    phrase = "// the quantity is counted again"
    off = "(setq foresee-comments nil)" if kind is Emacs else "let g:foresee_comments = 0"
    editor = summon_ghost(edit(source("", *[phrase] * 5), configuration="" if is_on else off))
    editor.type(TAB + " " + phrase[:-10])
    editor.wait_for_line(phrase if is_on else phrase[:-10])
    time.sleep(0.5)
    assert editor.terminal.cursor_row().endswith(phrase) == is_on
