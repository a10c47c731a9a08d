"""What a terminal shows, and Ctrl-C."""

import re
import time

import pytest

from support.processes import is_alive
from support.shop import INSTALL
from support.terminal import Terminal


@pytest.fixture
def terminal(tutti):
    return lambda *arguments, **options: Terminal(tutti, tutti.binary, *arguments, **options)


def test_progress_shows_what_runs_and_what_waits(client, terminal, shop):
    shop.hold("db.start")
    shop.fail("app.create")
    retries = ("--task-retries", 5, "--task-retry-interval", 600)
    install = terminal("install", *shop.arguments, *retries)
    install.expect(r"install +█+░+ +1/4 operations.*\n +running +db_\w+ +start")
    shop.release("db.start")
    install.expect(r"2/4 operations.*\n +waiting +app_\w+ +create +retry in .*attempt 2 of 6.*\n$")
    install.ctrl_c()
    screen = install.wait(1).screen
    assert "█" not in screen and "waiting  " not in screen
    assert len(re.findall(r"db_\w+ start: succeeded", screen)) == 1


def test_a_narrow_terminal_is_left_clean(terminal, shop):
    shop.hold("db.start")
    install = terminal("install", *shop.arguments, columns=24, rows=4)
    install.expect(r"running +db_.*…")
    shop.release("db.start")
    screen = install.wait(0).screen
    assert "░" not in screen and "…" not in screen and "last: app.start" in screen


def test_ctrl_c_lets_running_operations_finish(client, terminal, shop):
    shop.hold("db.start")
    install = terminal("install", *shop.arguments)
    script = shop.reached("db.start")
    install.ctrl_c()
    install.expect("Ctrl-C again")
    assert is_alive(script)
    shop.release("db.start")
    screen = install.wait(1).screen
    assert "finished db.start" in screen and "To resume: tutti resume -d shop" in screen
    assert shop.trace == INSTALL[:2]
    client("install", *shop.arguments)
    assert shop.trace == INSTALL


def test_a_second_ctrl_c_kills_them(client, terminal, shop):
    shop.hold("db.start")
    install = terminal("install", *shop.arguments)
    script = shop.reached("db.start")
    install.ctrl_c()
    install.expect("Ctrl-C again")
    time.sleep(0.05)  # A signal within 20 ms of another counts as its echo.
    install.ctrl_c()
    install.wait(1)
    assert not is_alive(script)
    shop.release("db.start")
    client("resume", "-d", "shop")
    assert shop.trace == INSTALL[:2] + INSTALL[1:]


def test_colour_is_for_terminals_that_want_it(terminal, shop):
    def raw(**env):
        return terminal("plan", shop.path, env=env).wait(0).raw

    assert "\x1b[1m" in raw()
    assert "\x1b" not in raw(NO_COLOR="1") + raw(TERM="dumb")


def test_users_text_cannot_steer_the_terminal(tutti, terminal, shop):
    text = "a\x1b]0;title\x07b\x9b2Jc\rd\x1b[31me"
    spelt_out = r"a\x1b]0;title\x07b\x9b2Jc\x0dde"
    shop.fail("db.create", text)
    tutti("secrets", "set", "s", text + "!")  # Not `text` itself, which would then be masked.
    for status, call in (
        (1, ("install", *shop.arguments, "-i", f"label={text}", "--task-retries", 0)),
        (0, ("events", "-d", "shop")),
        (0, ("status", "-d", "shop")),
        (0, ("outputs", "-d", "shop")),
        (0, ("outputs", "-d", "shop", "--json")),
        (0, ("update", "-d", "shop", "-i", "label=x", "--preview")),
        (0, ("secrets", "get", "s")),
        (1, ("validate", text)),
        (2, (text,)),
    ):
        raw = terminal(*call, env={"NO_COLOR": "1"}).wait(status).raw
        assert "title" in raw, call
        assert not re.search(r"\x1b\]|\x1b\[31m|[\x07\x9b]|\rd", raw), call
    assert spelt_out in tutti("outputs", "-d", "shop").stdout


def test_a_typed_secret_is_not_shown(tutti, terminal):
    prompt = terminal("secrets", "set", "password")
    prompt.expect("Value:")
    prompt.type("hunter2\n")
    assert "hunter2" not in prompt.wait(0).raw
    assert tutti("secrets", "get", "password").stdout == "hunter2"
    assert terminal("secrets", "get", "password").wait(0).raw.endswith("hunter2\r\n")
