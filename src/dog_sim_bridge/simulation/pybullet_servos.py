"""The servos of a robot in PyBullet. Each kind steps the physics through one tick."""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from dog_model.robot import Robot
from dog_model.servos.actuator import IDEAL_TIME_CONSTANT
from dog_model.state import TICK, ZERO
from dog_sim_bridge.simulation.world import PHYSICS_STEPS, World


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    sys.stderr.flush()
    with open(os.devnull, "w") as sink, os.fdopen(os.dup(2), "w") as original:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original.fileno(), 2)


with _silenced_stderr():  # It prints its build date.
    import pybullet as bullet

__all__ = ["JOINTS", "IdealServos", "RealServos", "bullet"]

JOINTS = [4 * leg + part for leg in range(4) for part in range(3)]
"""Bullet numbers links depth first: hip, thigh, shin and foot of each leg in turn."""

_STEP = TICK / PHYSICS_STEPS
_IDEAL_GAINS = [1 - math.exp(-_STEP / IDEAL_TIME_CONSTANT)] * 12
"""The share of its error that an ideal servo closes in each physics step."""
_ROTORS = list(range(12))
_ITERATIONS = 100
"""Twice the usual, since a heavy rotor loads the ground through a light shin."""
_UNBOUNDED = 1e6
"""N m."""


class IdealServos:
    """Each is a constraint on its joint's speed, within a torque."""

    def __init__(self, client: int, body: int, robot: Robot, world: World) -> None:
        self._client, self._body, self._efforts = client, body, world.efforts.tolist()
        for joint, speed in zip(JOINTS, robot.joint_speeds, strict=True):
            # Only this call can set a speed limit, and it outlasts later commands.
            bullet.setJointMotorControl2(
                body, joint, bullet.POSITION_CONTROL, maxVelocity=speed, physicsClientId=client
            )

    def advance(self, commands: Sequence[float]) -> None:
        bullet.setJointMotorControlArray(
            self._body,
            JOINTS,
            bullet.POSITION_CONTROL,
            commands,
            forces=self._efforts,
            positionGains=_IDEAL_GAINS,
            physicsClientId=self._client,
        )
        for _ in range(PHYSICS_STEPS):  # Bullet's own substeps would multiply the torque limits.
            bullet.stepSimulation(self._client)


@dataclass(slots=True)
class _Rotor:
    stiffness: float
    damping: float
    inertia: float
    stall: float
    backlash: float
    gear: int
    """Bullet's constraint between the flywheel and the joint."""
    flank: int = 1
    """1 while it pushes the link forward, -1 backward, 0 while the link is free."""
    lead: float = 0.0
    """The rotor's angle less the link's, rad."""
    speed: float = 0.0
    torque: float = 0.0
    """Of the spring and the damping in the last step, N m."""


class RealServos:
    """Bullet has no armature, so twelve flywheels on a fixed stand are geared to the joints.

    A gear lets go within the backlash. Bullet's solver leaves a loaded gear slipping a little, so
    while it is engaged, the spring and the damping go by the link's motion.
    """

    def __init__(self, client: int, body: int, robot: Robot, world: World) -> None:
        self._client, self._body, servos = client, body, world.servos
        bullet.setPhysicsEngineParameter(numSolverIterations=_ITERATIONS, physicsClientId=client)
        self._stand = stand = _flywheel_stand(client)
        brake = partial(bullet.setJointMotorControlArray, physicsClientId=client)
        brake(body, JOINTS, bullet.VELOCITY_CONTROL, forces=[0.0] * 12)
        brake(stand, _ROTORS, bullet.VELOCITY_CONTROL, forces=servos.dry_friction.tolist())
        self._rotors = []
        figures = (
            servos.stiffness,
            servos.damping,
            servos.armature,
            world.efforts,
            servos.backlash,
        )
        for index, (stiffness, damping, armature, stall, backlash) in enumerate(
            np.column_stack(figures).tolist()
        ):
            # The added inertia keeps the steps of damping and spring stable, for any figures.
            inertia = max(armature + _STEP * damping / 2, _STEP * (damping + _STEP * stiffness))
            bullet.changeDynamics(
                stand, index, localInertiaDiagonal=[inertia] * 3, physicsClientId=client
            )
            ends = (body, JOINTS[index], stand, index)
            gear = bullet.createConstraint(
                *ends, bullet.JOINT_GEAR, (0, 0, 1), ZERO, ZERO, physicsClientId=client
            )
            rotor = _Rotor(stiffness, damping, inertia, stall, backlash, gear)
            self._rotors.append(rotor)
            self._set_gear(rotor)

    def advance(self, commands: Sequence[float]) -> None:
        client = self._client
        for _ in range(PHYSICS_STEPS):
            links = bullet.getJointStates(self._body, JOINTS, client)
            wheels = bullet.getJointStates(self._stand, _ROTORS, client)
            torques = []
            for rotor, link, wheel, command in zip(
                self._rotors, links, wheels, commands, strict=True
            ):
                if rotor.backlash:
                    self._play(rotor, link[1], wheel[1], wheel[3])
                spring, stall = rotor.stiffness * (command - link[0] - rotor.lead), rotor.stall
                spring = stall if spring > stall else -stall if spring < -stall else spring
                rotor.torque = spring - rotor.damping * (link if rotor.flank else wheel)[1]
                torques.append(rotor.torque)
            bullet.setJointMotorControlArray(
                self._stand, _ROTORS, bullet.TORQUE_CONTROL, forces=torques, physicsClientId=client
            )
            bullet.stepSimulation(client)

    def _play(self, rotor: _Rotor, link_speed: float, speed: float, friction: float) -> None:
        """A gear that would have to pull lets go, until the link meets either flank."""
        before, rotor.speed = rotor.speed, speed
        if rotor.flank:
            rotor.lead = rotor.flank * rotor.backlash
            passed_on = rotor.torque + friction - rotor.inertia * (speed - before) / _STEP
            if passed_on * rotor.flank >= 0:
                return
            rotor.flank = 0
        else:
            closing = (speed - link_speed) * _STEP
            rotor.lead += closing
            if abs(rotor.lead + closing / 2) < rotor.backlash or rotor.lead * closing < 0:
                return
            rotor.flank = 1 if rotor.lead + closing / 2 > 0 else -1
        self._set_gear(rotor)

    def _set_gear(self, rotor: _Rotor) -> None:
        force = abs(rotor.flank) * _UNBOUNDED
        bullet.changeConstraint(
            rotor.gear, gearRatio=-1, maxForce=force, physicsClientId=self._client
        )


def _flywheel_stand(client: int) -> int:
    level = (0, 0, 0, 1)
    stand: int = bullet.createMultiBody(
        baseMass=0,
        linkMasses=[1.0] * 12,
        linkCollisionShapeIndices=[-1] * 12,
        linkVisualShapeIndices=[-1] * 12,
        linkPositions=[ZERO] * 12,
        linkOrientations=[level] * 12,
        linkInertialFramePositions=[ZERO] * 12,
        linkInertialFrameOrientations=[level] * 12,
        linkParentIndices=[0] * 12,
        linkJointTypes=[bullet.JOINT_REVOLUTE] * 12,
        linkJointAxis=[(0, 0, 1)] * 12,
        physicsClientId=client,
    )
    bullet.changeDynamics(stand, -1, angularDamping=0, physicsClientId=client)
    return stand
