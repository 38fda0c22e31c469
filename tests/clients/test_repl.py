"""`foresee repl`, in a pseudo-terminal and through a pipe."""

import subprocess

import pytest
from sample import GHOST, STATEMENT, TYPED
from terminal import ENTER, RIGHT, TAB, UP, ctrl

DECLARATIONS = "struct stock { int quantity; }; void reset(struct stock *item) {"


@pytest.fixture
def repl(open_terminal):
    terminal = open_terminal(["foresee", "repl"])
    wait_for_input(terminal, "")
    terminal.type(DECLARATIONS + ENTER)
    terminal.wait_for(DECLARATIONS)
    wait_for_input(terminal, "")
    return terminal


def wait_for_input(terminal, text):
    terminal.wait_until(lambda: terminal.cursor_row() == f"> {text}".rstrip())


def row_below_input(terminal, label):
    rows = terminal.rows()[terminal.screen.cursor.y + 1 :]
    return next((row.split()[1:] for row in rows if row.startswith(label)), [])


def wait_for_likeliest(terminal, label, text):
    terminal.wait_until(lambda: row_below_input(terminal, label)[:1] == [text])


def test_the_rows_follow_each_key_and_know_the_lines_entered(repl):
    repl.type("item->")
    wait_for_likeliest(repl, "types", "@ident")
    wait_for_likeliest(repl, "tokens", "quantity")
    repl.type("quantity ")
    wait_for_input(repl, "item->quantity")
    assert repl.wait_until(lambda: "=" in row_below_input(repl, "types"))


def test_tab_takes_the_likeliest_token(repl):
    repl.type("item->qu" + TAB)
    assert repl.wait_until(lambda: repl.cursor_row() == "> item->quantity")


def test_right_takes_the_ghost_at_the_end_of_the_line(repl):
    repl.type((STATEMENT + ENTER) * 12 + TYPED)
    wait_for_input(repl, TYPED)
    repl.wait_until(lambda: row_below_input(repl, "ghost") == GHOST.split())
    repl.type(RIGHT)
    assert repl.wait_until(lambda: repl.text().count(f"> {STATEMENT}") > 12)


def test_up_recalls_the_last_line(repl):
    repl.type(UP)
    assert repl.wait_until(lambda: repl.cursor_row() == f"> {DECLARATIONS}")


def test_ctrl_d_ends_it(repl):
    repl.type(ctrl("d"))
    assert repl.wait_for_exit() == 0


def test_piped_input_gets_both_rows_after_each_line(foresee):
    lines = f"{DECLARATIONS}\nitem->\n"
    output = subprocess.run([foresee, "repl"], input=lines, capture_output=True, text=True, check=True).stdout
    rows = [row.split() for row in output.splitlines() if row.startswith(("types", "tokens"))]
    assert [row[0] for row in rows] == ["types", "tokens"] * 2
    assert [row[1] for row in rows[2:]] == ["@ident", "quantity"]
    assert "\x1b" not in output
