"""`omnidog up --view`, in a real browser."""

import math
import re
import shutil
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import viser
from omnidog import msg
from playwright.sync_api import sync_playwright

from dog_cli.bench.nodes.children import Child
from dog_cli.view.same_origin import guarded_server
from dog_ros.client import Client
from dog_ros.process import Process

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SHOWN = "t => [...document.querySelectorAll('input, textarea')].some(e => e.value.includes(t))"
PROBE = """address => new Promise(answer => {
    const socket = new WebSocket(address, "viser-v%s");
    socket.onopen = () => answer("open");
    socket.onerror = () => answer("refused");
})"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with closing(launched):
            # Few pixels, since they are drawn without a GPU.
            yield launched.new_context(
                viewport={"width": 800, "height": 760}, device_scale_factor=0.2
            )


def test_the_page_drives_sets_goals_and_stops_and_a_closed_one_lets_go(browser):
    with (
        closing(Child("-m", "dog_cli", "up", "--view", "--engine", "mujoco")) as up,
        Process() as process,
    ):
        robot = Client(process)
        robot.patience = 60.0
        states = robot.record(msg.RobotState, "robot_state")
        robot.wait(lambda: "Watch at" in up.output, "the page")
        page = browser.new_page()
        page.set_default_timeout(60_000)
        page.goto(re.search(r"http://[\d.:]+", up.output)[0])

        def press(name):
            page.get_by_role("button", name=name, exact=True).dispatch_event("click")

        def shows(text):
            page.wait_for_function(SHOWN, arg=text, polling=200)

        shows("idle")
        page.mouse.click(150, 600)  # Not a goal, since the button has not been pressed.
        press("Stop")
        shows("error: stopped: estop")
        robot.wait_for_mode("stopped")
        assert math.hypot(*states[-1].position[:2]) < 0.05
        press("Stand")
        shows("release estop first")
        press("Release")
        shows("idle")

        press("Set a goal")
        page.get_by_role("button", name="Click on the ground").wait_for()
        page.mouse.click(300, 430)
        robot.wait_for_mode("path")
        robot.wait_for_mode("idle")
        x, y, _ = states[-1].position
        assert x < -0.1 and y < 0  # To the left of the view's centre, and nearer.

        page.get_by_role("button", name="Forward").hover()
        page.mouse.down()
        robot.wait_for_mode("velocity")
        robot.wait(lambda: math.dist(states[-1].position[:2], (x, y)) > 0.1, "the way forward")
        page.close()
        robot.wait_for_mode("idle")
        robot.pause(1.0)
        assert robot.mode == "idle"


def test_a_page_of_another_origin_gets_no_connection(browser, tmp_path):
    (tmp_path / "index.html").write_text("<title>elsewhere</title>")
    other = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    Thread(target=other.serve_forever, daemon=True).start()
    server, probe = guarded_server(), PROBE % viser.__version__
    try:
        address, page = f"127.0.0.1:{server.get_port()}", browser.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        assert page.evaluate(probe, f"ws://{address}") == "refused"
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.set_content(f'<iframe src="http://{address}"></iframe>')
        assert (
            page.goto(f"http://{address}/?websocket=ws://127.0.0.1:{other.server_port}").status
            == 403
        )
        assert page.goto(f"http://other.localhost:{server.get_port()}").status == 403
        page.goto(f"http://{address}")
        assert page.evaluate(probe, f"ws://{address}") == "open"
    finally:
        server.stop()
        other.shutdown()
