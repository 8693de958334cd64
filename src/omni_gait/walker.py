"""Chains the gait and the learner to a plant, as the nodes chain them over topics."""

from dog_model.plant import Plant
from dog_model.state import BodyVelocity
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy


class Walker:
    def __init__(
        self, plant: Plant, kit: Kit, policy: Policy | None = None, frozen: bool = False
    ) -> None:
        """Unless `frozen`, it keeps correcting its balance as it walks."""
        self.plant, self.kit, self.frozen = plant, kit, frozen
        self.gait = kit.gait(policy)
        self.learner = kit.learner()
        self.state = plant.read()

    def tick(self, command: BodyVelocity) -> None:
        joint_targets = self.gait.step(self.state, command)
        if not self.frozen:
            self.learner.update(self.gait.status, self.state.contacts)
            self.gait.correction, self.gait.twist = self.learner.correction, self.learner.twist
        self.plant.write(joint_targets)
        self.state = self.plant.read()
