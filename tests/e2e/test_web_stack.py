"""examples/web-stack, and the demo that deploys it."""

import contextlib
import os
import re
import signal
import sys
import threading
from urllib.request import ProxyHandler, build_opener

from support.processes import is_alive
from support.program import ROOT
from support.terminal import Terminal
from support.waiting import PATIENCE, wait_for

EXAMPLE = ROOT / "examples/web-stack"
DEMO = (sys.executable, ROOT / "tools/demo.py")


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=PATIENCE) as reply:
        return reply.read().decode()


@contextlib.contextmanager
def visitor(url):
    """Fetches the page again and again; every fetch must succeed."""
    pages, errors, done = [], [], threading.Event()

    def visit():
        while not done.wait(0.01):
            try:
                pages.append(fetch(url))
            except Exception as error:
                errors.append(error)

    thread = threading.Thread(target=visit)
    thread.start()
    try:
        yield pages
    finally:
        done.set()
        thread.join()
    assert not errors


def test_day_two_while_the_proxy_keeps_answering(tutti):
    def pids(node):
        return {
            instance["id"]: instance["runtime_properties"]["pid"]
            for instance in tutti.json("instances", "-d", "shop")
            if instance["node_id"] == node
        }

    def served_by(count, greeting="Hello from Tutti"):
        """The visitor's next pages come from every web server, and from no other."""
        start = len(pages) + 1  # One may be on its way already.
        wait_for(lambda: len(pages) >= start + 4 * count, "more pages")
        seen = {re.match(r"(.*)! This is (\w+),", page).groups() for page in pages[start:]}
        servers = pids("web")
        assert len(servers) == count and seen == {(greeting, name) for name in servers}
        return servers

    def scale(delta):
        parameters = ("-p", "scalable_entity_name=web", "-p", f"delta={delta}")
        tutti("run", "scale", "-d", "shop", *parameters)

    assert "not ready yet" in tutti("install", EXAMPLE, "-d", "shop").stdout
    others = pids("proxy") | pids("data")
    with visitor(tutti.json("outputs", "-d", "shop")["url"]) as pages:
        served_by(2)
        scale(3)
        five = served_by(5)
        scale(-3)
        two = served_by(2)
        assert {name for name, pid in five.items() if is_alive(pid)} == two.keys()

        victim, survivor = two
        os.kill(two[victim], signal.SIGKILL)
        wait_for(lambda: not is_alive(two[victim]))
        tutti("run", "heal", "-d", "shop")
        healed = served_by(2)
        assert healed[victim] != two[victim] and healed[survivor] == two[survivor]

        tutti("update", EXAMPLE, "-d", "shop", "-i", "greeting=Ciao à tous")
        assert served_by(2, "Ciao à tous") == healed
    assert pids("proxy") | pids("data") == others

    tutti("uninstall", "-d", "shop")
    wait_for(lambda: not tutti.family.living(), "every process to end")


def test_the_demo_without_a_terminal(tutti):
    stdout = tutti.spawn(DEMO, env={"TUTTI": str(tutti.binary)}).wait(0).stdout
    assert not tutti.family.living()
    assert "not ready yet" in stdout and "url: http://127.0.0.1:" in stdout
    assert re.search(r"dashboard is at http://\S+ : log in as admin, password \w+", stdout)
    assert len(set(re.findall(r"Hello from Tutti! This is (web_\w+)", stdout))) == 2


def test_the_demo_stays_up_on_a_terminal_until_ctrl_c(tutti):
    demo = Terminal(tutti, *DEMO, env={"TUTTI": str(tutti.binary)})
    demo.expect("Press Ctrl-C")
    assert "visitor 3" in fetch(demo.expect(r"url: (\S+)")[1])
    demo.ctrl_c()
    assert "is uninstalled" in demo.wait(0).screen
    assert not tutti.family.living()


def test_the_demo_cleans_up_when_it_is_stopped_half_way(tutti):
    demo = tutti.spawn(DEMO, env={"TUTTI": str(tutti.binary)})
    wait_for(lambda: "not ready yet" in demo.stdout)
    demo.signal(signal.SIGTERM)
    assert "'uninstall' workflow execution succeeded" in demo.wait().stdout
    assert not tutti.family.living()
