"""Runs a program on a pseudo-terminal, and keeps the screen that a user would see."""

import contextlib
import fcntl
import os
import re
import struct
import subprocess
import termios
import threading

from support.waiting import PATIENCE, wait_for

TOKEN = re.compile(r"\x1b\[([0-9;]*)([AJm])|.", re.DOTALL)


def screen_of(text, columns):
    """Knows the few sequences that Tutti sends. The escape of any other shows up as it is."""
    rows, row, column = [""], 0, 0
    for token in TOKEN.finditer(text):
        if token[2] == "A":
            row = max(row - int(token[1]), 0)
        elif token[2] == "J":
            rows[row:] = [rows[row][:column]]
        elif token[0] == "\r":
            column = 0
        elif token[0] == "\n":
            row += 1
            rows += [""] * (row + 1 - len(rows))
        elif not token[2]:
            if column == columns:
                row, column = row + 1, 0
                rows += [""] * (row + 1 - len(rows))
            rows[row] = rows[row][:column].ljust(column) + token[0] + rows[row][column + 1:]
            column += 1
    return "\n".join(rows)


class Terminal:
    """The program is in the foreground, so Ctrl-C reaches its whole process group."""

    def __init__(self, tutti, *command, columns=120, rows=24, env=None):
        self._columns = columns
        self._received = b""
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.popen = subprocess.Popen(
            ["setsid", "--ctty", *map(str, command)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=tutti.folder,
            env=tutti.env | {"TERM": "xterm"} | (env or {}),
        )
        os.close(slave)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with contextlib.suppress(OSError):  # EIO, once nobody holds the terminal
            while chunk := os.read(self._master, 65536):
                self._received += chunk

    @property
    def raw(self):
        return self._received.decode(errors="replace")

    @property
    def screen(self):
        return screen_of(self.raw, self._columns)

    def expect(self, pattern):
        def found():
            has_ended = not self._reader.is_alive()
            match = re.search(pattern, self.screen)
            assert match or not has_ended, f"it ended without {pattern!r}:\n{self.screen}"
            return match

        return wait_for(found, f"{pattern!r} on the screen")

    def type(self, text):
        os.write(self._master, text.encode())

    def ctrl_c(self):
        self.type("\x03")

    def wait(self, status):
        assert self.popen.wait(PATIENCE) == status, self.screen
        wait_for(lambda: not self._reader.is_alive(), "every process to let go of the terminal")
        os.close(self._master)
        return self
