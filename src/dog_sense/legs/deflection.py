"""What the feet bear, by how far the servos fall short of their commands.

A direct drive tells that well. A geared servo's rotor and backlash all but drown it. So the felt
load counts only where it departs from the expected one by more than it does for a foot in the air.
"""

import math

import numpy as np

from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.servos.stage import FRICTION_SPEED
from dog_model.state import TICK, clamp
from dog_sense.records import Record, cross, dot, record, triple

_LATENCIES = 7
"""Ticks. Each is tried, and the one that has fitted best is used."""
_LEARNING_RATE = 0.01
"""Of that fit, for each tick of a foot in the air."""
_FIRST_NOISE, _MOST_EXCESS = 0.3, 3.0
"""As shares of the weight."""
_ALOFT = 3
"""After this many ticks without a load, a foot is surely in the air."""
_TO_TOUCH, _TO_CORRECT = 5.0, 2.0
"""Standard deviations that it takes: to make a contact, and to change a contact's load."""
_MOST_SMOOTHING = 0.03
"""A time constant, s."""


def new_deflection(robot: Robot) -> Record:
    lag = robot.actuator.armature / (robot.actuator.damping + 1e-9)
    return record(
        weight=robot.weight,
        smoothing=TICK / (TICK + min(lag, _MOST_SMOOTHING)),
        joints=np.full((2, 12), np.nan),  # One tick ago, and two.
        expected=np.zeros(4),  # The loads of one tick ago.
        aloft=np.zeros(4),  # Ticks.
        excess=np.zeros((_LATENCIES, 4)),  # Of the felt loads over the expected, smoothed.
        variances=np.full(_LATENCIES, _FIRST_NOISE**2),  # Of that, in the air.
    )


@kernel
def feel_loads(deflection: Record, servos: Record, legs: Record) -> None:
    """Corrects the expected loads in `legs`. It takes a tick to see a joint's acceleration."""
    past, best = deflection.joints, 0
    if math.isfinite(past[1, 0]):
        for leg in range(4):
            _compare(deflection, servos, legs, leg)
    for latency in range(_LATENCIES):
        if deflection.variances[latency] < deflection.variances[best]:
            best = latency
    noise = math.sqrt(deflection.variances[best])
    for leg in range(4):
        deflection.expected[leg] = load = legs.loads[leg]
        excess = deflection.excess[best, leg]
        unusual = excess - clamp(excess, noise * (_TO_CORRECT if load else _TO_TOUCH))
        legs.loads[leg] = max(0.0, load + unusual)
        deflection.aloft[leg] = 0 if load else deflection.aloft[leg] + 1
    for joint in range(12):
        past[1, joint], past[0, joint] = past[0, joint], legs.joints[joint]


@kernel
def _compare(deflection: Record, servos: Record, legs: Record, leg: int) -> None:
    excess, variances = deflection.excess, deflection.variances
    for latency in range(_LATENCIES):
        force = 0.0
        for joint in range(3 * leg, 3 * leg + 3):
            force -= _lift(legs, joint) * _load_torque(deflection, servos, legs, joint, latency)
        miss = clamp(force / deflection.weight - deflection.expected[leg], _MOST_EXCESS)
        excess[latency, leg] += deflection.smoothing * (miss - excess[latency, leg])
        if deflection.aloft[leg] >= _ALOFT:  # A foot on an unexpected bump is an outlier here.
            square = min(excess[latency, leg] ** 2, 4 * variances[latency] + 1e-4)
            variances[latency] += _LEARNING_RATE * (square - variances[latency])


@kernel
def _load_torque(
    deflection: Record, servos: Record, legs: Record, joint: int, latency: int
) -> float:
    """What is left of the servo's torque of one tick ago, once it has moved the leg, N m."""
    now, last, before = legs.joints[joint], deflection.joints[0, joint], deflection.joints[1, joint]
    command = (servos.commands[latency, joint] + servos.commands[latency + 1, joint]) / 2
    speed, acceleration = (now - before) / (2 * TICK), (now - 2 * last + before) / TICK**2
    torque = clamp(servos.stiffness * (command - last), servos.stalls[joint])
    torque -= servos.gravity[joint] + servos.inertias[joint] * acceleration + servos.damping * speed
    return float(torque - servos.frictions[joint] * clamp(speed / FRICTION_SPEED, 1.0))


@kernel
def _lift(legs: Record, joint: int) -> float:
    """The foot's upward force for a torque of that joint alone, 1/m, by Cramer's rule."""
    first = joint - joint % 3
    second, third = first + (joint + 1) % 3, first + (joint + 2) % 3
    normal = cross(triple(legs.jacobians, 3 * second), triple(legs.jacobians, 3 * third))
    volume = dot(normal, triple(legs.jacobians, 3 * joint))
    return normal[2] * volume / (volume**2 + 1e-18)
