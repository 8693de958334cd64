"""A person who does as `omnidog calibrate` says, and a robot whose wiring only they can see."""

import math
import re

import numpy as np
from scipy.spatial.transform import Rotation

from dog_sim_bridge.calibration.dialogue import ImuSample
from dog_sim_bridge.calibration.wording import LEG_NAMES, joint_words


class Person:
    """Also the `Stand`. `on_turn` is given the servos' angles whenever the person turns a joint."""

    def __init__(self, robot, seed, names=None, on_turn=lambda _: None):
        random, self._on_turn = np.random.default_rng(seed), on_turn
        self.names = names or [f"servo_{n}" for n in range(1, 13)]
        self.servos, self.signs = random.permutation(12), random.choice([-1.0, 1.0], 12)
        self.joints = np.array(robot.standing_joints)
        self.offsets = random.uniform(-0.3, 0.3, 12) - self.signs * self.joints
        self._words, self._before = joint_words(robot), self.joints
        self.mounting, self.gyro_unit, self.accelerometer_unit = Rotation.identity(), 1.0, 1.0
        self._body, self._samples, self._time = Rotation.identity(), [], 0.0
        on_turn(self.angles())

    def assert_found(self, names, signs, offsets, within):
        assert names == [self.names[servo] for servo in self.servos]
        assert signs == self.signs.tolist()
        assert np.abs(offsets - self.offsets).max() < within

    def angles(self):
        angles = np.empty(12)
        angles[self.servos] = self.signs * self.joints + self.offsets
        return angles.tolist()

    def move(self, angles):
        self.joints = self.signs * (np.array(angles)[self.servos] - self.offsets)

    def imu(self):
        self._tilt([0.0, 0.0, 0.0])
        samples, self._samples = self._samples, []
        return samples

    def __call__(self, text):
        named = [j for j, joint in enumerate(self._words) if joint.name in text]
        if text.startswith("Turn only"):
            self.joints = (
                self.joints + 0.35 * self._words[named[0]].direction * np.eye(12)[named[0]]
            )
        elif leg := re.match("Hold the (.*) leg", text):
            mine = [LEG_NAMES[joint.leg] == leg[1] for joint in self._words]
            self.joints = np.where(mine, [joint.reference for joint in self._words], self.joints)
        elif text.startswith("Turn the"):
            joint = self._words[named[0]]
            degrees = math.degrees(joint.reference - self.joints[named[0]]) * joint.direction
            return str(round(np.clip(degrees, -45, 45)) or "")
        elif text.startswith("Watch"):
            self._before = self.joints
        elif text.startswith(("Which leg", "Did it")):
            return self._what_moved(text)
        elif text.startswith("Set the body level"):
            self._tilt(-self._body.as_rotvec())
        elif text.startswith("Tilt"):
            self._tilt([0.03, 0.5, 0.0] if "nose" in text else [0.5, -0.04, 0.0])
        self._on_turn(self.angles())
        return "y" * text.endswith("[y/n]") or "middle" * ("middle" in text)

    def _what_moved(self, question):
        moves = self.joints - self._before
        joint = self._words[moved := np.argmax(np.abs(moves))]
        if question.startswith("Did it move so"):
            return "y" if moves[moved] * joint.direction > 0 else "n"
        return joint.leg if question.startswith("Which") else joint.part

    def _tilt(self, turn, steps=50):
        for _ in range(steps):
            self._body, self._time = (
                self._body * Rotation.from_rotvec(turn) ** (1 / steps),
                self._time + 0.01,
            )
            gyro = self.mounting.inv().apply(np.array(turn) / (0.01 * steps)) + 0.01
            up = (self._body * self.mounting).inv().apply([0.0, 0.0, 9.81])
            self._samples.append(
                ImuSample(self._time, gyro / self.gyro_unit, up / self.accelerometer_unit)
            )
