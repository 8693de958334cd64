"""Predicts the joints of a robot without encoders, from its commands and the actuator's model."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.servos.leg_dynamics import standing_dynamics
from dog_model.state import TICK, clamp
from dog_sense.records import Record, dot, record, triple

_STEPS = 5
"""For each tick."""
_USUAL_DELAYS = (0.0, TICK, 2 * TICK)
"""A real servo and its link are later than their figure by about one of these, s."""
_MOST_STRETCH = 2.0
"""Over the stretch at which a servo stalls. A handled robot feels loads that no leg bears."""
_MEMORY = 20
"""Ticks."""


def new_servos(robot: Robot) -> Record:
    actuator, legs = robot.actuator, standing_dynamics(robot)
    waits = np.arange(round(1 / (actuator.command_rate * TICK))) * TICK
    delays = actuator.latency + np.add.outer([0.0] if actuator.ideal else _USUAL_DELAYS, waits)
    ages = np.round(delays.ravel() / TICK).astype(int)
    real = not actuator.ideal
    return record(
        command=np.zeros(12),  # The last that was sent, rad.
        commands=np.zeros((_MEMORY, 12)),  # The newest first.
        odds=np.bincount(ages, minlength=_MEMORY) / len(ages),  # That each is the one that acts.
        stiffness=actuator.stiffness,
        damping=actuator.damping,
        backlash=actuator.backlash,
        inertias=actuator.armature + real * np.diag(legs.inertia),
        frictions=actuator.dry_frictions,
        stalls=robot.joint_efforts if real else np.full(12, np.inf),
        top_speeds=robot.rated_speeds,
        gravity=real * legs.gravity,
        mass=real * robot.mass,
        angles=np.zeros((2, 12)),  # With the ground's load, and without.
        speeds=np.zeros((2, 12)),
    )


def hold(servos: Record, command: Sequence[float]) -> None:
    """Begins at rest under that command."""
    for name in ("command", "commands", "angles"):
        servos[name][:] = command
    servos["speeds"][:] = 0.0


@kernel
def remember_command(servos: Record) -> None:
    for age in range(_MEMORY - 1, -1, -1):
        for joint in range(12):
            sent = servos.commands[age - 1, joint] if age else servos.command[joint]
            servos.commands[age, joint] = sent


@kernel
def predict_joints(servos: Record, legs: Record, ground: Record, force: Array) -> None:
    """One tick on. The feet share the force that the accelerometer feels."""
    total = legs.loads[0] + legs.loads[1] + legs.loads[2] + legs.loads[3] + 1e-9
    for joint in range(12):
        command = 0.0
        for age in range(_MEMORY):
            command += servos.odds[age] * servos.commands[age, joint]
        mass = servos.mass * legs.loads[joint // 3] / total
        load = mass * dot(triple(legs.jacobians, 3 * joint), triple(force, 0))
        for case in range(2):
            _advance(servos, case, joint, command, (1 - case) * load - servos.gravity[joint])
        slack, most = (
            servos.angles[1, joint],
            _MOST_STRETCH * servos.stalls[joint] / servos.stiffness,
        )
        servos.angles[0, joint] = slack + clamp(servos.angles[0, joint] - slack, most)
        play = max(-servos.backlash, min(servos.backlash, load / servos.stiffness))
        legs.joints[joint] = servos.angles[0, joint] + play
        ground.stretches[joint] = legs.joints[joint] - servos.angles[1, joint]


@kernel
def _advance(servos: Record, case: int, joint: int, command: float, load: float) -> None:
    angle, speed = servos.angles[case, joint], servos.speeds[case, joint]
    inertia, stall = servos.inertias[joint] * _STEPS / TICK, servos.stalls[joint]
    for _ in range(_STEPS):
        spring = max(-stall, min(stall, servos.stiffness * (command - angle)))
        torque = inertia * speed + spring + load
        speed = max(0.0, abs(torque) - servos.frictions[joint]) / (inertia + servos.damping)
        speed = math.copysign(min(speed, servos.top_speeds[joint]), torque)
        angle += speed * TICK / _STEPS
    servos.angles[case, joint], servos.speeds[case, joint] = angle, speed
