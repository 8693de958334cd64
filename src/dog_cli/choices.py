"""Turns the shared options into a robot, its gait and its policy."""

import sys
from dataclasses import dataclass
from pathlib import Path

from dog_cli.option_values import node_values
from dog_model.servos.notices import servo_notices
from dog_model.shared_settings import SharedSettings, robot_of
from dog_sim_bridge.driver_settings import SimSettings
from omni_gait.kit import Kit
from omni_gait.node_settings import OnlineSettings, PolicySettings
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis, choose_policy


@dataclass(frozen=True)
class Choices:
    """An option wins over `--set`, and that over the parameter file."""

    kit: Kit
    basis_file: str
    policy_file: str
    frozen: bool
    world: SimSettings

    @classmethod
    def of(
        cls,
        robot: str | None = None,
        gait: str | None = None,
        params: Path | None = None,
        items: list[str] | None = None,
        *,
        speed: float | None = None,
        basis: Path | None = None,
        policy: str | None = None,
        frozen: bool = False,
        engine: str | None = None,
        seed: int | None = None,
        actuator: str | None = None,
        sensors: str | None = None,
        localiser: bool = False,
    ) -> "Choices":
        values = node_values(
            params,
            items,
            robot,
            gait=gait,
            policy=policy,
            frozen=frozen,
            speed=speed,
            actuator=actuator,
            sensors=sensors,
            localiser=localiser,
            engine=engine,
            seed=seed,
        )
        shared = SharedSettings.sized(1, values[SharedSettings.section])
        kit = Kit.of(robot_of(values), shared.gait, values)
        for notice in filter(
            None, [*servo_notices(kit.robot), kit.robot.sensors.notice, kit.speed_notice]
        ):
            print(f"omnidog: {notice}", file=sys.stderr)
        return cls(
            kit,
            str(basis or shared.basis),
            values[PolicySettings.section].get("policy", ""),
            values[OnlineSettings.section].get("frozen", False),
            SimSettings().changed(**values[SimSettings.section]),
        )

    def basis(self) -> Basis:
        return choose_basis(self.kit, self.basis_file)

    def policy(self) -> Policy | None:
        return choose_policy(self.kit, self.policy_file, self.basis_file)
