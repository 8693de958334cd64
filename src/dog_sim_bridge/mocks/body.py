"""A mock robot's physics, under servos that may be limp, damped or broken."""

from collections.abc import Sequence
from typing import NamedTuple

from dog_model.robot import Robot
from dog_model.state import RobotState
from dog_sim_bridge.hardware.mock import FaultSettings
from dog_sim_bridge.mocks.breakable import BreakableSimulator
from dog_sim_bridge.simulation.simulator import Simulator

_ROLL = 2.5
"""rad."""


class Drive(NamedTuple):
    """What one servo has been told."""

    goal: float | None = None
    """rad, as in the URDF. None while it is limp."""
    gain: float = 1.0
    """Its stiffness over the actuator's."""
    damping: float = 0.0
    """Beyond the actuator's, N m s/rad."""


LIMP = (Drive(),) * 12


class MockBody:
    """In PyBullet, where a limp servo holds its last goal, and nothing breaks."""

    def __init__(self, robot: Robot, seed: int, lying: bool) -> None:
        self._robot, self._seed = robot.with_sensors("mocap", False), seed
        self._sprawl = robot.posture(1.3, 1.3, 0.4)
        self.plant = self._build(self._sprawl if lying else robot.standing_joints)

    def step(self, drives: Sequence[Drive], faults: FaultSettings) -> RobotState:
        self._write(drives, self.plant.command)
        return self.plant.read()

    def _build(self, joints: Sequence[float]) -> Simulator:
        return Simulator(self._robot, seed=self._seed, joints=joints)

    def _write(self, drives: Sequence[Drive], idle: Sequence[float]) -> None:
        terms = zip(drives, idle, strict=True)
        self.plant.write([angle if drive.goal is None else drive.goal for drive, angle in terms])


class BreakableBody(MockBody):
    """In MuJoCo."""

    plant: BreakableSimulator

    def __init__(self, robot: Robot, seed: int, lying: bool) -> None:
        super().__init__(robot, seed, lying)
        self._faults = FaultSettings()

    def step(self, drives: Sequence[Drive], faults: FaultSettings) -> RobotState:
        self._suffer(faults)
        if faults.power_cut or faults.dead_joint >= 0:
            dead = range(12) if faults.power_cut else [faults.dead_joint]
            drives = [Drive() if joint in dead else drive for joint, drive in enumerate(drives)]
        if self.plant.being_put_down:  # The hands also fold any limp leg.
            pairs = zip(drives, self._sprawl, strict=True)
            drives = [Drive(angle) if drive.goal is None else drive for drive, angle in pairs]
        gains = [0.0 if drive.goal is None else drive.gain for drive in drives]
        self.plant.set_gains(gains, [drive.damping for drive in drives])
        self._write(drives, self.plant.newest.joints)
        return self.plant.newest  # The link itself takes the tick by which a world's sensors lag.

    def _build(self, joints: Sequence[float]) -> BreakableSimulator:
        return BreakableSimulator(self._robot, self._seed, joints=joints)

    def _suffer(self, faults: FaultSettings) -> None:
        before, self._faults = self._faults, faults
        if faults.jammed_joint != before.jammed_joint:
            self.plant.unjam()
            if faults.jammed_joint >= 0:
                self.plant.jam(faults.jammed_joint)
        if (faults.lifted, faults.rolled) != (before.lifted, before.rolled):
            if faults.lifted or faults.rolled:
                self.plant.lift(_ROLL * faults.rolled)
            else:
                self.plant.put_down()
