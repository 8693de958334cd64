"""What the feet bear, by how far the servos fall short of their commands.

A direct drive tells that well. A geared servo's rotor and backlash all but drown it, so the
deflection counts only where it departs from the expected load by more than it usually does.
"""

import math

import numpy as np

from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.servos.stage import FRICTION_SPEED
from dog_model.state import TICK, ZERO, clamp
from dog_sense.records import Record, cross, dot, plus, record, triple

_LATENCIES = 7
"""Each is tried, from one tick on, and the one that has fitted best is used."""
_MEMORY = 1.0
"""Of that fit, s."""
_FIRST_SPREAD = 0.3
"""As a share of the weight."""


def new_deflection(robot: Robot) -> Record:
    actuator = robot.actuator
    return record(
        weight=robot.weight,
        smoothing=TICK / (TICK + min(actuator.armature / (actuator.damping + 1e-9), 0.03)),
        joints=np.full((2, 12), np.nan),  # One tick ago, and two.
        expected=np.zeros(4),  # The loads of one tick ago.
        excess=np.zeros((_LATENCIES, 4)),  # Of the felt loads over those, smoothed.
        variances=np.full(_LATENCIES, _FIRST_SPREAD**2),
    )


@kernel
def feel_loads(deflection: Record, servos: Record, legs: Record) -> None:
    """Corrects the expected loads in `legs`. It takes a tick to see a joint's acceleration."""
    excess, variances, past = deflection.excess, deflection.variances, deflection.joints
    best = 0
    for latency in range(_LATENCIES if math.isfinite(past[1, 0]) else 0):
        for leg in range(4):
            miss = _felt(deflection, servos, legs, leg, latency) - deflection.expected[leg]
            excess[latency, leg] += deflection.smoothing * (clamp(miss, 3.0) - excess[latency, leg])
            variances[latency] += (
                TICK / _MEMORY * (excess[latency, leg] ** 2 - variances[latency]) / 4
            )
        if variances[latency] < variances[best]:
            best = latency
    usual = math.sqrt(variances[best])
    for leg in range(4):
        deflection.expected[leg] = legs.loads[leg]
        unusual = excess[best, leg] - clamp(excess[best, leg], usual)
        legs.loads[leg] = max(0.0, legs.loads[leg] + unusual)
    for joint in range(12):
        past[1, joint], past[0, joint] = past[0, joint], legs.joints[joint]


@kernel
def _felt(deflection: Record, servos: Record, legs: Record, leg: int, latency: int) -> float:
    """The upward force that the joints' torques answer, as a share of the weight."""
    first, force, volume = 3 * leg, ZERO, 0.0
    for place in range(3):
        joint, stall = first + place, servos.stalls[first + place]
        now, last, before = (
            legs.joints[joint],
            deflection.joints[0, joint],
            deflection.joints[1, joint],
        )
        command = (servos.commands[latency, joint] + servos.commands[latency + 1, joint]) / 2
        speed = (now - before) / (2 * TICK)
        torque = clamp(servos.stiffness * (command - last), stall) - servos.gravity[joint]
        torque -= servos.inertias[joint] * (now - 2 * last + before) / TICK**2
        torque -= servos.damping * speed + servos.frictions[joint] * clamp(
            speed / FRICTION_SPEED, 1.0
        )
        others = (
            triple(legs.jacobians, 3 * (first + (place + 1) % 3)),
            triple(legs.jacobians, 3 * (first + (place + 2) % 3)),
        )
        normal = cross(others[0], others[1])
        force, volume = plus(force, normal, -torque), dot(normal, triple(legs.jacobians, 3 * joint))
    return force[2] * volume / (volume**2 + 1e-18) / deflection.weight  # type: ignore[no-any-return]
