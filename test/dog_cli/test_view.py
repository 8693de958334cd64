import io
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
import pytest
import trimesh

from dog_cli.view import live_view
from dog_model.errors import RobotError
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.robot import load_robot
from dog_model.state import Pose2D
from dog_stack.headless import follow
from gait_library.planner import Planner
from omni_gait.kit import Kit
from robots import BUNDLED
from rough_ground import GOAL, START, lopsided_map

ROBOT = load_robot()


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr("dog_cli.view.live.BROWSER_WAIT", 0.0)


def listening():
    sockets = psutil.Process().net_connections("tcp")
    return {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}


def test_a_run_far_from_the_origin_is_served_on_loopback_only(capsys):
    path, before = PlanarPath.through([(5e5, 5e6), (5e5 + 0.1, 5e6)]), listening()
    with live_view(True, ROBOT, path) as view:
        assert {address.ip for address in listening() - before} == {"127.0.0.1"}
        assert b"<html" in build_opener(ProxyHandler({})).open(view.url).read()
        follow(path, Kit.of(ROBOT), None, "mujoco", watcher=view)
        shown = view.server.scene.get_handle_by_name("/robot").position
        assert shown == pytest.approx((0.1, 0, ROBOT.standing_height), abs=0.02)
    printed = capsys.readouterr()
    assert printed.out == "" and view.url in printed.err


def test_footsteps_lie_on_the_terrain_and_a_failure_passes_through():
    terrain = lopsided_map()
    plan = Planner(ROBOT, terrain).plan(START, GOAL)
    with pytest.raises(RobotError), live_view(True, ROBOT, terrain=terrain) as view:
        view.show_plan(plan)
        view.show_plan(plan)
        shown = view.server.scene.get_handle_by_name("/plan/2").position
        corner = (*terrain.origin, np.nanmin(terrain.heights))
        assert shown == pytest.approx(plan.footholds[1] - corner)
        raise RobotError("fell")


def test_the_robots_own_map_is_drawn_in_its_frame():
    terrain = lopsided_map()
    with live_view(True, ROBOT, terrain=terrain) as view:
        view.scene.show_map(HeightMap(np.zeros((2, 2)), (0, 0), (0.1, 0.1)), Pose2D(1.5, -1.0), 0.1)
        data = view.server.scene.get_handle_by_name("/map").glb_data
    corners = trimesh.load(io.BytesIO(data), "glb").bounds
    assert corners == pytest.approx(np.array([(0.5, 0, 0), (0.6, 0.1, 0)]), abs=1e-6)


def test_a_visual_of_no_size_sends_no_nan_to_the_browser():
    with live_view(True, load_robot(BUNDLED / "laikago/laikago_toes.urdf")) as view:
        meshes = view.scene._model._meshes
        assert len(meshes) == 13 and not any(b"NaN," in mesh.glb_data for mesh in meshes)
