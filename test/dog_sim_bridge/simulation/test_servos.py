"""Both engines against the actuator's equation, integrated here in small steps."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from dog_model.height_map import HeightMap
from dog_model.servos.actuator import REAL_KINDS
from dog_model.state import GRAVITY, TICK
from dog_sim_bridge.simulation.simulator import Simulator
from dog_sim_bridge.simulation.world import Servos, World
from robots import a1, littledog

both_engines = pytest.mark.parametrize("engine", ("pybullet", "mujoco"))
every_kind = pytest.mark.parametrize("kind", REAL_KINDS)
KNEE = 2


def robot_on(kind, **figures):
    return (a1() if kind == "unitree" else littledog()).with_actuator(kind, figures)


def integrate(actuator, stall, inertia, commands):
    """A knee without load or backlash, from rest at 0: its angle after each tick."""
    angle = speed = 0.0
    step, angles = TICK / 500, []
    for command in commands:
        for _ in range(500):
            spring = np.clip(actuator.stiffness * (command - angle), -stall, stall)
            speed += step * (spring - actuator.damping * speed) / inertia
            braking = step * actuator.knee_dry_friction / inertia
            speed -= np.clip(speed, -braking, braking)
            angle += step * speed
        angles.append(angle)
    return np.array(angles)


@both_engines
@every_kind
@pytest.mark.parametrize("size", [0.1, -0.5])
def test_a_step_response_in_free_fall(engine, kind, size):
    robot = robot_on(kind, backlash=0.0, command_rate=100.0)
    # Light shins leave the knee nothing to move but its armature, and a little known inertia.
    light = [replace(s, mass=1e-3, inertia=1e-7 * np.eye(3)) for s in robot.links[3::3]]
    limbs = [
        replace(limb, segments=(*limb.segments[:2], shin))
        for limb, shin in zip(robot.limbs, light, strict=True)
    ]
    robot = replace(robot, limbs=tuple(limbs))
    # It starts on a pillar under each foot's place, whence folded legs fall freely.
    heights = np.full((401, 401), -20.0)
    for x, y, _ in robot.stance:
        row, column = round(200 + y / 0.002), round(200 + x / 0.002)
        heights[row - 1 : row + 2, column - 1 : column + 2] = 0.0
    ground = HeightMap(heights, (-0.4, -0.4), (0.002, 0.002))
    joints = robot.posture(1.5, 2.0, 0.8)
    with closing(Simulator(robot, engine, terrain=ground, joints=joints)) as plant:
        before, stepped = plant.read().joints[KNEE], list(joints)
        stepped[KNEE] += size
        measured = []
        for _ in range(25):
            plant.write(stepped)
            measured.append(plant.read().joints[KNEE] - before)
    delay = round(robot.actuator.latency / TICK) - 1
    commands = ([0.0] * delay + [size] * 25)[:25]
    expected = integrate(
        robot.actuator, robot.joint_efforts[KNEE], robot.actuator.armature, commands
    )
    assert np.abs(measured - expected).max() < 0.06 * abs(size)


@both_engines
@every_kind
def test_a_load_sags_the_knees_by_torque_over_stiffness_plus_backlash(engine, kind):
    robot = robot_on(kind, dry_friction=0.0)
    payload = 0.3 * robot.mass
    # On ice the feet carry no sideways force, so statics gives each joint's torque.
    with closing(Simulator(robot, engine, friction=0.01)) as plant:
        plant.add_payload(payload, (0.0, 0.0, 0.0))
        for _ in range(300):
            plant.write(robot.standing_joints)
        joints = plant.truth().joints
    sags, expected = [], []
    for leg, limb in enumerate(robot.limbs):
        angles = joints[3 * leg : 3 * leg + 3]
        (*_, knee, foot), shin_frame = limb.points(angles), limb.frames(angles)[2]
        shin = (shin_frame @ (*limb.segments[2].center, 1))[:3]
        torque = GRAVITY * abs(
            (robot.mass + payload) / 4 * (foot - knee)[0] - limb.segments[2].mass * (shin - knee)[0]
        )
        expected.append(torque / robot.actuator.stiffness + robot.actuator.backlash)
        sags.append(abs(angles[KNEE] - robot.standing_joints[3 * leg + KNEE]))
    assert np.mean(sags) == pytest.approx(np.mean(expected), rel=0.06)


def test_a_pwm_servo_takes_every_second_command():
    def knee_after(ticks_early):
        robot = robot_on("pwm")
        with closing(Simulator(robot, "mujoco")) as plant:
            rest, pulse = plant.command, np.add(plant.command, 0.2)
            for command in [rest] * ticks_early + [pulse] + [rest] * (3 - ticks_early):
                plant.write(command)
            return abs(plant.read().joints[KNEE] - robot.standing_joints[KNEE])

    missed, taken = sorted(map(knee_after, (0, 1)))
    assert missed < 0.02 < 0.04 < taken


def test_worlds_vary_real_servos_as_stated_and_leave_the_ideal_one():
    actuator = robot_on("sts3215").actuator
    worlds = [Servos.draw(actuator, seed) for seed in range(1000, 1400)]
    logs = np.log([world.stiffness / actuator.stiffness for world in worlds])
    assert logs.mean(axis=1).std() == pytest.approx(0.2, rel=0.1)
    assert logs.std(axis=1, ddof=1).mean() == pytest.approx(0.05, rel=0.1)
    assert {world.command_delay for world in worlds} == {1, 2, 3}
    ideal = World.draw(littledog(), 1000).servos
    assert (ideal.command_delay, np.ptp(ideal.stiffness)) == (0, 0)
