"""Fits, keeps and publishes the balance policy."""

from collections import deque
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from omnidog import msg
from omnidog.srv import FitPolicy, NamedFile, QueryPolicy
from std_srvs.srv import Trigger

from dog_model.allowance import Allowance
from dog_model.errors import InputError, RobotError, naming
from dog_ros.background import Background
from dog_ros.messages import velocity_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE
from omni_gait.kit import Kit
from omni_gait.node_settings import PolicySettings
from omni_gait.nodes.common import follow_gait_settings, policy_message, response_from, servo_from
from omni_gait.policies.basis import Basis
from omni_gait.policies.plausibility import check_policy, check_samples
from omni_gait.policies.policy import Policy
from omni_gait.policies.policy_store import PolicyStore
from omni_gait.policies.samples import Samples
from omni_gait.shipped import choose_basis, choose_policy

MAX_SAMPLES = 1000

_DEFAULT = "the default"


class PolicyServer(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("policy_server", **options)
        self._settings = settings = self.declare_settings(PolicySettings)
        self._kit = Kit.of(self.robot, self.shared.gait)
        self._store = PolicyStore(self._kit, settings.folder, self.get_namespace())
        self._store.fits(settings.memory)  # A bad name stops the start.
        self._owner = ""
        """Whose fits it keeps: the physical robot's, or a simulated world's."""
        self._samples: deque[msg.BalanceSample] = deque(maxlen=MAX_SAMPLES)
        self._background = Background(self)
        self._to_policy = self.create_publisher(msg.Policy, "policy", LATCHED)
        self._given = self._checked(settings.policy) if settings.policy else None
        self.policy, self._source = self._default_policy()
        self.allowance.follow(self._on_allowance)
        self.create_subscription(msg.BalanceSample, "samples", self._on_sample, RELIABLE)
        follow_gait_settings(self, self._on_gait_settings)
        self.serve(QueryPolicy, "query_policy", self._query)
        self.serve(FitPolicy, "fit_policy", self._fit)
        self.serve(NamedFile, "save_policy", self._save)
        self.serve(NamedFile, "load_policy", self._load)
        self.serve(NamedFile, "save_samples", self._save_samples)
        self.serve(NamedFile, "load_samples", self._load_samples)
        self.serve(Trigger, "clear_samples", lambda *_: self._samples.clear())

    @cached_property
    def _basis(self) -> Basis:
        return choose_basis(self._kit, self.shared.basis)

    def _default_policy(self) -> tuple[Policy | None, str]:
        if self._settings.policy:
            return self._given, self._settings.policy
        return choose_policy(self._kit, basis=self.shared.basis), self.shared.basis or _DEFAULT

    def _checked(self, file: str | Path) -> Policy | None:
        if policy := choose_policy(self._kit, file):
            with naming(file):
                check_policy(self._kit, policy)
        return policy

    def _on_allowance(self, allowance: Allowance) -> None:
        """Nothing that was learned on one robot or world is carried over to the next."""
        before, self._owner = self._owner, allowance.world or self._settings.memory
        if before != self._owner:
            if before:
                self._samples.clear()
            self._use(*self._remembered_policy())

    def _remembered_policy(self) -> tuple[Policy | None, str]:
        try:
            last, previous = self._store.fits(self._owner)
        except InputError as error:
            self.get_logger().error(f"the driver's world: {error}")
            return self._default_policy()
        for file in (last, previous) if last.exists() and not self._settings.policy else ():
            try:
                return self._checked(file), str(file)
            except InputError as error:
                self.get_logger().error(f"{error}; passing over it")
        return self._default_policy()

    def _use(self, policy: Policy | None, source: str) -> None:
        self.policy, self._source = policy, source
        self._to_policy.publish(policy_message(self._kit.name, policy, source))
        self.get_logger().info(f"policy: {source}")

    def _on_gait_settings(self, kit: Kit) -> None:
        changed, self._kit = kit.values != self._kit.values, kit
        if changed and self._owner and self._source == _DEFAULT:  # It may derive from them.
            self._use(choose_policy(kit), _DEFAULT)

    def _on_sample(self, sample: msg.BalanceSample) -> None:
        try:
            self._gathered([sample])
            self._samples.append(sample)
        except InputError as error:
            self.get_logger().error(f"samples: {error}")

    def _gathered(self, samples: Iterable[msg.BalanceSample]) -> Samples:
        table = np.reshape([[*each.manoeuvre, *each.offset] for each in samples], (-1, 5))
        check_samples(self._kit, gathered := Samples(self._kit.name, table[:, :3], table[:, 3:]))
        return gathered

    def _query(self, request: QueryPolicy.Request, response: Any) -> None:
        velocity = velocity_from_message(request.velocity)
        if not np.isfinite(velocity).all():
            raise InputError("the velocity is not finite")
        if self.policy:
            response.offset[:] = self.policy.offset(velocity)
            response.uncertainty = self.policy.uncertainty

    async def _fit(self, request: FitPolicy.Request, response: Any) -> None:
        await self.allowance.heard()
        given = request.samples or self._samples
        if not 0 < len(given) <= MAX_SAMPLES:
            raise InputError(f"a fit takes 1 to {MAX_SAMPLES} samples, not {len(given)}")
        samples, owner = self._gathered(given), self._owner
        warp = request.twist or (self.policy.warp if self.policy else 0.0)
        servo = servo_from(request.servo) or (self.policy.servo if self.policy else None)
        answer = response_from(request.response) or (self.policy.response if self.policy else None)
        fit = await self._background.run(lambda: self._basis.fit(samples))
        policy = fit.with_findings(warp, servo, answer)
        check_policy(self._kit, policy)
        file = await self._background.run(lambda: self._store.keep_fit(policy, owner))
        if owner != self._owner:
            raise RobotError(f"the driver was replaced meanwhile; the fit is kept in {file}")
        self._use(policy, str(file))
        response.samples, response.uncertainty = len(samples), policy.uncertainty
        response.message = f"kept in {file}"

    async def _save(self, request: NamedFile.Request, response: Any) -> None:
        file, policy = self._store.file(request.name), self.policy
        if policy is None:
            raise InputError("there is no policy to save")
        await self._background.run(lambda: policy.save(file, self.robot))
        response.message = f"saved {file}"

    async def _load(self, request: NamedFile.Request, _: Any) -> None:
        file = self._store.file(request.name)
        self._use(await self._background.run(lambda: self._checked(file)), str(file))

    async def _save_samples(self, request: NamedFile.Request, response: Any) -> None:
        file, samples = self._store.file(request.name), self._gathered(self._samples)
        await self._background.run(lambda: samples.save(file, self.robot))
        response.message = f"saved {len(samples)} samples in {file}"

    async def _load_samples(self, request: NamedFile.Request, response: Any) -> None:
        file = self._store.file(request.name)
        samples = await self._background.run(lambda: Samples.load(file, self.robot, self._kit.name))
        with naming(file):
            check_samples(self._kit, samples)
        for manoeuvre, offset in zip(
            samples.manoeuvres[-MAX_SAMPLES:], samples.offsets[-MAX_SAMPLES:], strict=True
        ):
            self._samples.append(msg.BalanceSample(manoeuvre=manoeuvre, offset=offset))
        response.message = f"{len(self._samples)} samples in all"


def main() -> None:
    run_node(PolicyServer)
