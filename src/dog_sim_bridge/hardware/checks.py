"""What `omnidog doctor` concludes from a resting robot's sensors."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import RobotState, Vector3
from dog_sim_bridge.hardware.imu_units import accelerometer_fault, gyro_fault
from dog_sim_bridge.monitors.angles import impossible_angles

_LEAST_RATE = 45.0
"""Hz."""
_MOST_DELAY = 0.04
"""s."""
_AGES = 1e9
"""Stamps this far behind, s, don't count from 1970."""
_MOST_TILT = 0.35
"""rad."""


class Check(NamedTuple):
    subject: str
    ok: bool
    finding: str
    """With what to do about it, unless it is `ok`."""


def check_rate(topic: str, arrivals: Sequence[float], timeout: float, pace: float = 1.0) -> Check:
    """Of messages that came at `arrivals`, s, to a driver that stops after `timeout`, s.

    A simulator's time passes at `pace`.
    """
    rate = (len(arrivals) - 1) / (arrivals[-1] - arrivals[0]) / pace
    gap = max(after - before for before, after in pairwise(arrivals))
    finding = f"{rate:.0f} Hz, longest gap {1000 * gap:.0f} ms"
    if rate < _LEAST_RATE:
        return Check(topic, False, f"{finding}; publish at 100 Hz, or at least 50")
    if gap > timeout:
        advice = f"the driver stops at {1000 * timeout:.0f} ms, so improve the link"
        return Check(topic, False, f"{finding}; {advice}")
    return Check(topic, True, finding)


def check_delay(
    topic: str, stamps: Sequence[float], arrivals: Sequence[float], own_clock: bool = False
) -> Check:
    """With its `own_clock`, the sender is a simulator whose time is not that of `arrivals`."""
    subject, delay = f"{topic} delay", median(np.subtract(arrivals, stamps))
    if not any(stamps):
        return Check(subject, False, "its stamps are zero; stamp each sample, to order them")
    if len(set(stamps)) == 1:
        return Check(subject, False, "its stamp never changes; stamp each sample as it is taken")
    if own_clock or delay > _AGES:
        return Check(subject, True, "unknown, since it keeps its own time, as a simulator does")
    if abs(delay) > 1.0:
        advice = "synchronise the two clocks, with chrony for example"
        return Check(subject, False, f"its stamps are {delay:.1f} s behind this clock; {advice}")
    if delay > _MOST_DELAY:
        advice = f"bring it under {1000 * _MOST_DELAY:.0f} ms, or run omnidog on the robot"
        return Check(subject, False, f"{1000 * delay:.0f} ms; {advice}")
    return Check(subject, True, f"{1000 * delay:.1f} ms")


def simulated_pace(stamps: Sequence[float], arrivals: Sequence[float], known: bool) -> float:
    """Seconds of a simulator for each real one; 1 unless it is `known` or seen to be one."""
    simulated = stamps[-1] > stamps[0] and (known or arrivals[0] - stamps[0] > _AGES)
    return (stamps[-1] - stamps[0]) / (arrivals[-1] - arrivals[0]) if simulated else 1.0


def check_names(wanted: Sequence[str], heard: set[str]) -> Check:
    if missing := [name for name in wanted if name not in heard]:
        others = ", ".join(sorted(heard - set(wanted))[:24]) or "no others"
        advice = "list the robot's own names in hardware_driver.joints.names"
        return Check("joint names", False, f"lacks {', '.join(missing)}; has {others}; {advice}")
    return Check("joint names", True, "all twelve are there")


def check_joints(robot: Robot, joints: Sequence[float]) -> Check:
    if fault := impossible_angles(robot, joints):
        return Check("joint angles", False, fault)
    # A body can't rest level on feet that are above its hips, or far from a common plane.
    heights = [z for _, _, z in robot.feet(joints)]
    if max(heights) - min(heights) > 0.3 * robot.leg_length:
        finding = f"the feet would be at the heights {', '.join(f'{z:.3f}' for z in heights)} m"
        advice = "lay the legs out alike, or check hardware_driver.joints.signs and offsets"
        return Check("joint angles", False, f"{finding}; {advice}")
    return Check("joint angles", True, "within their limits, with the feet level")


def check_imu(gyro: Vector3, acceleration: Vector3) -> Iterator[Check]:
    """Of readings in the body's frame."""
    strength, (x, y, z) = math.hypot(*acceleration), acceleration
    if fault := accelerometer_fault(strength):
        yield Check("IMU orientation", False, fault)
    elif z < strength * math.cos(_MOST_TILT):
        roll, pitch = math.atan2(y, z), math.atan2(-x, math.hypot(y, z))
        advice = f"turn hardware_driver.sensors.imu_rpy by [{roll:.2f}, {pitch:.2f}, its yaw]"
        finding = f"up is ({x:.1f}, {y:.1f}, {z:.1f}), not along z; if the robot is level, {advice}"
        yield Check("IMU orientation", False, finding)
    else:
        yield Check("IMU orientation", True, "z is up; its yaw can't be told at rest")
    fault = gyro_fault(rate := math.hypot(*gyro))
    yield Check("gyro", not fault, fault or f"{rate:.3f} rad/s at rest")


def check_pose(state: RobotState) -> Check:
    tilt = math.acos(min(1.0, rpy_matrix(*state.rpy)[2, 2]))
    advice = "; if the robot is level, set hardware_driver.sensors.marker_rpy" * (tilt > _MOST_TILT)
    return Check("pose", not advice, f"the body leans by {tilt:.2f} rad{advice}")


def check_forces(robot: Robot, joints: Sequence[float], forces: Sequence[float]) -> Check:
    advice = ""
    # Feet that reach well below the belly carry the robot.
    feet = max(z for _, _, z in robot.feet(joints))
    stands = feet < robot.body_box[0][2] - 0.2 * robot.leg_length
    if not (sum(forces) < 1.5 * robot.weight and min(forces) > -0.1 * robot.weight):
        advice = "; set hardware_driver.sensors.force_zeros and force_scale"
    elif stands and sum(forces) < 0.5 * robot.weight:
        advice = "; if it stands on its feet, check their sensors and sensors.force_scale"
    finding = f"{', '.join(f'{force:.1f}' for force in forces)} N, of {robot.weight:.1f} N in all"
    return Check("foot forces", not advice, finding + advice)
