"""Runs a program in a pseudo-terminal, and reads its screen as a user would."""

import re
import time

import pexpect
import pyte

PATIENCE_S = 30
# Editors probe the terminal with these, and pyte would print them or fail.
UNKNOWN_TO_PYTE = re.compile(rb"\x1bP.*?\x1b\\|\x1b\[[?>=<][\d;]*[mnuq]|\x1b\[[\d;]*[$%][a-z]|\x1b\[4:\dm")

ESCAPE = "\x1b"
ENTER = "\r"
TAB = "\t"
UP = "\x1b[A"
LEFT = "\x1bOD"
RIGHT = "\x1b[C"
CTRL_DOWN = "\x1b[1;5B"
CTRL_RIGHT = "\x1b[1;5C"


def ctrl(letter):
    return chr(ord(letter.upper()) & 0x1F)


def wait_until(condition, describe=lambda: "", pause=time.sleep):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting\n{describe()}"
        pause(0.02)
    return result


class Terminal:
    def __init__(self, command, folder, environment):
        self.screen = pyte.Screen(160, 50)
        self.stream = pyte.ByteStream(self.screen)
        self.process = pexpect.spawn(
            str(command[0]), [str(word) for word in command[1:]], cwd=folder, env=environment, dimensions=(50, 160)
        )
        self.process.delaybeforesend = None
        self.screen.write_process_input = self.type

    def type(self, keys):
        self.process.send(keys.encode())

    def rows(self):
        cells = self.screen.buffer
        columns = range(self.screen.columns)
        return ["".join(cells[y][x].data for x in columns).rstrip() for y in range(self.screen.lines)]

    def text(self):
        return "\n".join(self.rows())

    def cursor_row(self):
        return self.rows()[self.screen.cursor.y]

    def wait_until(self, condition):
        return wait_until(condition, describe=self.text, pause=self._read)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text())

    def wait_for_exit(self):
        self.wait_until(lambda: not self.process.isalive())
        return self.process.exitstatus

    def close(self):
        self.process.close(force=True)

    def _read(self, timeout_s):
        """Reads until the program pauses, so that no half-drawn screen is judged."""
        output = b""
        try:
            while True:
                output += self.process.read_nonblocking(65536, timeout_s)
        except (pexpect.TIMEOUT, pexpect.EOF):
            self.stream.feed(UNKNOWN_TO_PYTE.sub(b"", output))
