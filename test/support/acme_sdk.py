"""An imaginary vendor's SDK, for the example in docs/hardware.md. Its servos are perfect."""

import time
from types import SimpleNamespace

from dog_model.robot import load_robot
from dog_sim_bridge.postures import Postures


class Dog:
    enabled = battery_flat = False

    def __init__(self):
        self._angles = Postures.of(load_robot()).seated

    def latest(self):
        return SimpleNamespace(
            time=round(time.time(), 2),
            position=(0, 0, 0.1),
            rpy=(0, 0, 0),
            velocity=(0, 0, 0),
            gyro=(0, 0, 0),
            acceleration=(0, 0, 9.81),
            angles=self._angles,
            forces=(6, 6, 6, 6),
        )

    def set_angles(self, angles):
        self._angles = angles

    def enable(self):
        if self.battery_flat:
            raise RuntimeError("the battery is flat")
        Dog.enabled = True

    def relax(self):
        Dog.enabled = False

    def disconnect(self):
        pass
