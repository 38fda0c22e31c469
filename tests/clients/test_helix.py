"""The settings for Helix, in a real Helix."""

from editors import CLIENTS
from sample import LINE, TYPED, source
from terminal import ENTER, ESCAPE, TAB, ctrl


def test_the_menu_offers_the_member(open_terminal, home, project):
    (home / ".config/helix").mkdir(parents=True)
    # Without clangd, only foresee can offer the member.
    no_clangd = '[language-server.clangd]\ncommand = "/nowhere/clangd"\n'
    (home / ".config/helix/languages.toml").write_text((CLIENTS / "helix/languages.toml").read_text() + no_clangd)
    file = project / "stock.c"
    file.write_text(source(TYPED))
    terminal = open_terminal(["hx", f"{file}:{LINE}"], project)
    terminal.wait_for("NOR")
    terminal.type("A")

    def menu_opens():
        # Helix drops a request that is made while the server starts.
        terminal.type(ctrl("x"))
        return any("quantity field" in " ".join(row.split()) for row in terminal.rows())

    terminal.wait_until(menu_opens)
    terminal.type(TAB + ENTER)
    terminal.wait_until(lambda: terminal.cursor_row().endswith("quantity"))
    terminal.type(ESCAPE)
    terminal.wait_for("NOR")
    terminal.type(":wq" + ENTER)
    assert terminal.wait_for_exit() == 0
    assert file.read_text() == source(TYPED + "quantity")
