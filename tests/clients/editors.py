"""The same few actions in each editor, as keys, so that one test drives them all."""

import json
from pathlib import Path

import psutil
import pytest
from sample import LINE, STATEMENT, TYPED
from terminal import ENTER, ctrl

CLIENTS = Path(__file__).parents[2] / "clients"


class Editor:
    """Opens `file` ready to type at the end of line LINE. `settings` have the plugins' shared names."""

    def __init__(self, open_terminal, home, file, settings, configuration):
        self.file = file
        startup = home / self.STARTUP_FILE
        lines = [self.setting(name, json.dumps(value)) for name, value in settings.items()]
        startup.write_text("\n".join([*lines, self.CONFIGURATION, configuration, ""]))
        self.terminal = open_terminal(self.command(startup), file.parent)
        self.type = self.terminal.type
        self.terminal.wait_for("void reset")

    def wait_for_line(self, ending):
        self.terminal.wait_until(lambda: self.terminal.cursor_row().endswith(ending))

    def wait_for_rows(self, *rows):
        """From the cursor's down."""
        self.terminal.wait_until(
            lambda: tuple(self.terminal.rows()[self.terminal.screen.cursor.y :][: len(rows)]) == rows
        )

    def servers(self):
        children = psutil.Process(self.terminal.process.pid).children(recursive=True)
        return [child for child in children if is_running(child) and {"serve", "lsp"} & set(child.cmdline())]

    def save_and_quit(self):
        self.type(self.SAVE_AND_QUIT)
        assert self.terminal.wait_for_exit() == 0
        return self.file.read_bytes().decode(errors="surrogateescape")


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Vim(Editor):
    PROGRAM = "vim"
    STARTUP_FILE = "vimrc"
    CONFIGURATION = f"""
        set nocompatible noshowmode runtimepath^={CLIENTS / "vim"}
        filetype on
        autocmd BufEnter * setlocal noautoindent nocindent formatoptions="""
    # Unlike Escape, these keys cannot be taken for the start of a sequence.
    NORMAL = ctrl("\\") + ctrl("n")
    START_TYPING = "A"
    SAVE_AND_QUIT = f"{NORMAL}:wq{ENTER}"
    SAVE = f"{NORMAL}:w{ENTER}"
    READ_AGAIN = f"{NORMAL}:e{ENTER}"
    UNDO = f"{NORMAL}u"
    MENU = ctrl("x") + ctrl("u")
    CHOOSE = ctrl("y")
    BIND_TAB = "inoremap <Tab> /*tab*/"
    INDENT_OTHERWISE = "autocmd BufEnter * setlocal autoindent cindent expandtab shiftwidth=2 formatoptions=croq"
    FORGET_EDITS_AT_ONCE = "let g:foresee#original#seconds = 0"
    SHOW_MESSAGES = f"{NORMAL}:messages | echo 'end'{ENTER}"

    def setting(self, name, value):
        return f"let g:foresee_{name} = {value}"

    def command(self, startup):
        return [self.PROGRAM, "-n", "-i", "NONE", "-u", startup, f"+{LINE}", self.file]

    def run(self, command):
        self.type(f"{self.NORMAL}:Foresee{command.title()}{ENTER}")


class Neovim(Vim):
    PROGRAM = "nvim"


class Emacs(Editor):
    STARTUP_FILE = "init.el"
    CONFIGURATION = """
        (require 'foresee)
        (setq make-backup-files nil create-lockfiles nil inhibit-startup-screen t suggest-key-bindings nil)
        (electric-indent-mode -1)
        (add-hook 'c-mode-hook #'foresee-mode)"""
    START_TYPING = ctrl("e")
    SAVE_AND_QUIT = ctrl("x") + ctrl("s") + ctrl("x") + ctrl("c")
    SAVE = ctrl("x") + ctrl("s")
    READ_AGAIN = f"\x1b:(revert-buffer t t t){ENTER}"
    UNDO = ctrl("_")
    MENU = ctrl("c") + "/"
    CHOOSE = ENTER
    BIND_TAB = """(add-hook 'c-mode-hook (lambda () (local-set-key "\\t" "/*tab*/")))"""
    INDENT_OTHERWISE = "(electric-indent-mode) (setq-default indent-tabs-mode nil)"
    FORGET_EDITS_AT_ONCE = "(setq foresee-original--seconds 0)"
    SHOW_MESSAGES = ctrl("h") + "e"

    def setting(self, name, value):
        return f"(setq foresee-{name} {value})"

    def command(self, startup):
        # Emacs would spend the test compiling itself to native code.
        quiet = "(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)"
        return ["emacs", "-Q", "-nw", "--eval", quiet, "-L", CLIENTS / "emacs", "-l", startup, f"+{LINE}", self.file]

    def run(self, command):
        self.type(f"\x1bxforesee-{command}{ENTER}")


in_every_editor = pytest.mark.parametrize("kind", [Vim, Neovim, Emacs])
in_both_vims = pytest.mark.parametrize("kind", [Vim, Neovim])
over_http = pytest.mark.parametrize("kind", [Vim, Emacs])


def summon_ghost(editor):
    editor.type(editor.START_TYPING + TYPED)
    editor.wait_for_line(STATEMENT)
    return editor
