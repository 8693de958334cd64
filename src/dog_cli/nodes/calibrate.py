"""`omnidog calibrate`."""

import os
import sys
from contextlib import closing, suppress
from functools import partial
from select import select
from typing import Any

from dog_model.errors import InputError, RobotError
from dog_model.settings import Values
from dog_ros.process import Process
from dog_sim_bridge.calibration.bus import LimpBus
from dog_sim_bridge.calibration.dialogue import Ask, choose, insist
from dog_sim_bridge.calibration.joints import by_eye, by_hand
from dog_sim_bridge.calibration.sensors import find_feet, find_imu
from dog_sim_bridge.driver_settings import JointSettings, SensorSettings
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.nodes.stand import TopicStand
from dog_stack.configuration.catalog import node_parameters


def calibrate_robot(values: Values, namespace: str, only: str | None, powered: bool) -> Values:
    """`values`, with what has been found laid over them."""
    with suppress(KeyboardInterrupt), Process() as process:
        stand = add_stand(process, values, namespace)
        return calibrate(stand, partial(_ask, process), values, only, powered)
    raise RobotError("calibration was interrupted, and no file was written")


def add_stand(process: Process, values: Values, namespace: str) -> TopicStand:
    if values.get("hardware_driver", {}).get("plant"):
        raise InputError("a plant speaks the URDF's joints itself; there is nothing to calibrate")
    parameters = node_parameters("hardware_driver", values)
    return process.add(partial(TopicStand, process), parameters, namespace)


def calibrate(
    stand: TopicStand, ask: Ask, values: Values, only: str | None = None, powered: bool = False
) -> Values:
    robot, settings = stand.robot, stand.settings
    by_maker = settings.link == "go2"
    applies = {
        "joints": not by_maker,
        "imu": robot.sensors.imu and not by_maker,
        "feet": robot.sensors.feet and settings.contact_source == "force",
    }
    parts = [part for part in applies if applies[part] and only in (None, part)]
    if not parts:
        subject = only or "anything"
        raise InputError(f"with this link and these sensors, there is no need to find {subject}")
    insist(ask, f"Is {robot.name} on a stand, with its legs free and its power switch in reach?")
    if "joints" in parts:
        values = values | {JointSettings.section: _find_joints(stand, ask, powered)}
    sensors = dict(values.get(SensorSettings.section, {}))
    if "imu" in parts:
        sensors |= find_imu(stand, ask)
    if "feet" in parts:
        sensors |= find_feet(robot, stand, ask)
    return values | {SensorSettings.section: sensors}


def _find_joints(stand: TopicStand, ask: Ask, powered: bool) -> dict[str, Any]:
    robot, joint_map = stand.robot, stand.connection.sensors.joint_map
    if stand.count_publishers(stand.resolve_topic_name("driver_status")):
        raise RobotError("a driver is running, and would move the servos too; end it first")
    if stand.settings.link in BUSES:
        with closing(stand.connection.open_bus()) as bus:
            return by_hand(robot, LimpBus(bus, ask), ask)._asdict()
    order = list(joint_map.command_names)
    if robot.sensors.encoders and not powered:
        stand.names = stand.heard_names()
        insist(ask, "Can you turn its joints by hand? If not, start again with --powered.")
        wiring = by_hand(robot, stand, ask)
        if set(order) != set(wiring.names):
            order = [name for name in stand.names if name in wiring.names]
        if stand.settings.command_type == "position_controller":
            insist(ask, f"Does the controller list its joints as {', '.join(order)}?")
    elif robot.sensors.encoders:
        wiring = by_eye(robot, stand, ask, stand.angles())
    else:
        question = "The servos will leap to their start. Their middle, or this file's stance?"
        middle = choose(ask, question, ("middle", "stance")) == "middle"
        start = [0.0] * 12 if middle else joint_map.to_hardware(robot.standing_joints)
        wiring = by_eye(robot, stand, ask, start)
    return wiring._asdict() | {"command_order": order}


def _ask(process: Process, text: str) -> str:
    """The sensors are listened to while the person thinks."""
    print(text, end=" ", flush=True)
    line = b""
    while not line.endswith(b"\n"):
        process.spin_until(lambda: select([sys.stdin], [], [], 0)[0])
        if not (byte := os.read(sys.stdin.fileno(), 1)):  # A buffer would hide lines from select.
            raise RobotError("the answers have ended, and no file was written")
        line += byte
    return line.decode(errors="replace")
