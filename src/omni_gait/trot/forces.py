"""The ground forces that hold the body's height, attitude and velocity."""

import math

from dog_model.robot import Robot
from dog_model.servos.force_sharing import ForceSharing
from dog_model.state import GRAVITY, Vector3, clamp
from omni_gait.trot.body import BodyError
from omni_gait.trot.parameters.settings import TrotSettings

_MOST_CLIMB = 0.5
"""Leg lengths a second, at size 1, that the height's damping answers."""


class StanceForces(ForceSharing):
    def __init__(self, robot: Robot) -> None:
        super().__init__(robot)
        self._most_climb = _MOST_CLIMB * math.sqrt(robot.size)

    def wrench(
        self,
        acceleration: tuple[float, float],
        climb: float,
        support: float,
        error: BodyError,
        settings: TrotSettings,
    ) -> tuple[Vector3, Vector3]:
        """The force, N, and the moment, N m, of a PD law. `climb` is from the ground's plane, m/s.

        The servos' own stiffness holds the height and the feet's places, without delay.
        """
        mass, inertia, stiffness = self._mass, self._inertia, settings.tilt_stiffness
        upward = settings.weight_share * GRAVITY / support
        return (
            mass * (acceleration[0] - settings.speed_damping * error.vx),
            mass * (acceleration[1] - settings.speed_damping * error.vy),
            mass * max(upward - settings.height_damping * clamp(climb, self._most_climb), 1.0),
        ), (
            -inertia[0] * (stiffness * error.coming_roll + settings.roll_damping * error.roll_rate),
            -inertia[1]
            * (stiffness * error.coming_pitch + settings.pitch_damping * error.pitch_rate),
            -inertia[2] * settings.turn_damping * error.turn_rate,
        )
