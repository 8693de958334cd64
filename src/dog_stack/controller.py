"""The whole stack without ROS: a state in, twelve angles out."""

from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from dog_model.allowance import Allowance
from dog_model.errors import InputError, RobotError
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.robot import Robot, load_robot
from dog_model.sensing.sensors import NoiseSettings
from dog_model.servos.actuator import ActuatorSettings
from dog_model.servos.stage import holding_command
from dog_model.settings import Values
from dog_model.shared_settings import SharedSettings
from dog_model.state import STILL, BodyPose, BodyVelocity, Pose2D, RobotState
from dog_sense.estimator import Estimator
from dog_sim_bridge.gate import Gate, GateSettings, GateState
from dog_stack.configuration.catalog import gather
from dog_stack.requests import Adapting, Driving, Following, Measuring, Request
from omni_gait.balance.adaptation import DURATION, Adaptation
from omni_gait.balance.measurement import Measurement
from omni_gait.gait import Trial
from omni_gait.kit import Kit
from omni_gait.node_settings import OnlineSettings, PolicySettings
from omni_gait.policies.basis import Basis
from omni_gait.policies.own_policy import BalancePolicy, as_policy
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis, choose_policy

if TYPE_CHECKING:
    from dog_stack.rough_ground import RoughGround


class Controller:
    """Chains the stages that the nodes wrap. Each request holds until it is done, or the next.

    The robot starts standing. A failure ends the request; the next request clears it.
    """

    def __init__(
        self,
        robot: Robot | str | Path | None = None,
        actuator: str | None = None,
        sensors: str | None = None,
        params: str | Path | None = None,
        policy: BalancePolicy | str | Path | None = None,
        localiser: bool | None = None,
    ) -> None:
        """An argument that is given wins over the parameter file `params`, then `robot`'s own."""
        values = gather(Path(params) if params else None)
        shared = SharedSettings.sized(1.0, values.get(SharedSettings.section))
        servos = actuator or shared.actuator, values.get(ActuatorSettings.section)
        if isinstance(robot, Robot):
            robot = robot.with_actuator(*servos)
        else:
            robot = load_robot(robot or shared.robot, *servos)
        given = values.get(SharedSettings.section, {})
        robot = robot.with_sensors(
            sensors or given.get("sensors"),
            given.get("localiser") if localiser is None else localiser,
            values.get(NoiseSettings.section),
        )
        kit = Kit.of(robot, shared.gait, values)
        if policy is None or isinstance(policy, str | Path):
            file = policy or values.get(PolicySettings.section, {}).get("policy")
            policy = choose_policy(kit, file, shared.basis)
        frozen = values.get(OnlineSettings.section, {}).get("frozen", False)
        self._assemble(kit, policy, frozen, shared.basis)
        self._values.update(values)

    @classmethod
    def of(cls, kit: Kit, policy: BalancePolicy | None, frozen: bool = False) -> "Controller":
        """With exactly this gait and policy. Unless `frozen`, it keeps correcting its balance."""
        controller = cls.__new__(cls)
        controller._assemble(kit, policy, frozen, "")
        return controller

    def _assemble(
        self, kit: Kit, policy: BalancePolicy | None, frozen: bool, basis_file: str
    ) -> None:
        robot = kit.robot
        self._allowance = robot.sensors.restricted(Allowance())
        if self._allowance.speed_share < 1:
            kit = kit.within(self._allowance)
        self.kit, self.frozen = kit, frozen or bool(self._allowance.no_learning)
        self.gait, self.learner = kit.gait(as_policy(policy)), kit.learner()
        self.failure: str | None = None
        """Why the last request was given up, or the robot stopped."""
        self.estimator = Estimator(robot)
        self._command = holding_command(robot, robot.standing_joints)
        self.gate = Gate(robot, GateSettings.sized(robot.size), self._command)
        self._basis_file = basis_file
        self._request: Request = Driving(STILL)
        self._adapting: Adapting | None = None
        self._values: Values = {}
        self._rough: RoughGround | None = None
        self._placed: RobotState | None = None

    @property
    def busy(self) -> bool:
        """Whether a request is under way, or the robot has yet to come to a stand."""
        stepping = not self.gait.standing or bool(self._rough and self._rough.navigator.busy)
        return stepping or not self._request.done or self.gate.gliding

    @property
    def pose(self) -> Pose2D:
        """Where the robot was at the last step, by its own estimate."""
        return self._placed.pose if self._placed else self.estimator.pose

    @property
    def rough_ground(self) -> "RoughGround":
        """The navigator and the mapper. They are loaded when first needed."""
        from dog_stack.rough_ground import RoughGround

        self._rough = self._rough or RoughGround(self.kit.robot, self._values)
        return self._rough

    @rough_ground.setter
    def rough_ground(self, stages: "RoughGround") -> None:
        self._rough = stages

    @property
    def policy(self) -> Policy | None:
        return self.gait.policy

    @property
    def adaptation(self) -> Adaptation | None:
        """That of the last `adapt`, once it has begun."""
        return self._adapting.adaptation if self._adapting else None

    def drive(self, velocity: BodyVelocity) -> None:
        """One past the gait's limits is scaled down; `gait.status.capped` then says so."""
        self._begin(Driving(BodyVelocity(*velocity)))

    def hold(self, pose: BodyPose) -> None:
        """Carries the body so, standing and walking, whatever the request."""
        self.gait.body_pose = pose

    def follow(self, path: PlanarPath) -> None:
        """A renewed plan to the same goal keeps the progress made."""
        earlier = self._request.follower if isinstance(self._request, Following) else None
        self._begin(Following(self.kit, path, earlier))

    def cross(
        self,
        goal: Pose2D | PlanarPath,
        height_map: HeightMap | None = None,
        method: str = DEFAULT_PLANNER,
    ) -> None:
        """Walks over rough ground, on planned footholds. With no map, it maps what it `see`s.

        The call prepares the map, and the first one loads the planners: make it while standing.
        """
        if self._allowance.no_crawl:
            raise InputError(f"the robot can't cross rough ground: {self._allowance.no_crawl}")
        aim = goal if isinstance(goal, PlanarPath) else Pose2D(*map(float, goal))
        self._begin(self.rough_ground.request(self.kit, aim, height_map, method))

    def see(self, points: ArrayLike, time: float) -> None:
        """Maps (n, 3) points, m, in the camera's optical frame. `time` is on the states' clock."""
        self.rough_ground.mapping().see(points, time)

    def adapt(self, duration: float = DURATION, basis: Basis | None = None) -> None:
        """Learns servos and balance within a square of floor, and keeps them in `policy`."""
        if self._allowance.no_learning:
            raise InputError(f"the robot can't adapt: {self._allowance.no_learning}")
        basis = basis or choose_basis(self.kit, self._basis_file)
        self._adapting = Adapting(self.kit, basis, self.learner, duration)
        self._begin(self._adapting)

    def measure(self, manoeuvre: BodyVelocity, least_swings: int, most_swings: int) -> Measurement:
        """Holds one velocity until its centre offset is known."""
        self._begin(Driving(STILL))
        self._request = Measuring(
            measurement := Measurement(self.learner, manoeuvre, least_swings, most_swings)
        )
        return measurement

    def step(self, state: RobotState) -> list[float]:
        """Once a tick. The commands, rad, in the order of `Robot.joint_names`."""
        gate, state = self.gate, self._estimate(state)
        gate.offer(self._answer(state))
        self._command = list(gate.step(state) or self._command)
        if gate.phase is GateState.STOPPED:
            self._fail(gate.reason)
            if self._rough and not (gate.braking and self._rough.navigator.land()):
                self._rough.navigator.let_go()
            if not (self.gait.standing or gate.braking):
                self.gait = self.gait.afresh()
        return self._command

    def targets(self, state: RobotState) -> list[float]:
        """In place of `step`, for a caller that has a safety gate of its own."""
        self._command = self._answer(self._estimate(state))
        return self._command

    def _estimate(self, state: RobotState) -> RobotState:
        return self.estimator.step(state, self._command)

    def _answer(self, state: RobotState) -> list[float]:
        gait, learner = self.gait, self.learner
        gait.steered = self._request.steers
        self._placed = placed = self._rough.placed(state) if self._rough else state
        velocity = self._velocity(placed if self._request.on_map else state)
        if self._rough and self._navigator_has_legs(self._rough):
            return self._rough.navigator.step(placed)
        gait = self.gait
        targets = gait.step(state, velocity)
        if self._request.learns or not self.frozen:
            learner.update(gait.status, state.contacts)
        learner.advance()
        gait.correction, gait.warp = learner.correction, learner.warp
        return self._rough.blended(targets) if self._rough else targets

    def _navigator_has_legs(self, rough: "RoughGround") -> bool:
        """Between requests, they change hands at rest. After a crossing, they stay as they are."""
        request, navigator = self._request, rough.navigator
        if request.plans_steps and not rough.has_legs:
            rough.has_legs = self.gate.rough_ground = True
            self.gait = self.gait.afresh()
            if not navigator.stepping:
                navigator.let_go()
        wants_gait = not (request.plans_steps or request.done)
        at_rest = self.gate.still and not navigator.stepping
        if (
            rough.has_legs
            and wants_gait
            and (navigator.cruising or at_rest)
            and not navigator.square_up(self.pose)
        ):
            self.gait, self.gate.rough_ground = self.gait.afresh(), False
            rough.release_legs(self._command)
        return rough.has_legs

    def _velocity(self, state: RobotState) -> BodyVelocity:
        rough, request = self._rough, self._request
        changing_over = rough and (self.gate.gliding or (rough.has_legs and not request.on_map))
        if self.gate.obeying and not (request.done or changing_over):
            try:
                return self._request.step(state, self.gait)
            except RobotError as error:
                self._fail(str(error))
        return STILL

    def _begin(self, request: Request) -> None:
        self._end()
        try:
            self.gate.release()
            self.gate.stand()
            self._request, self.failure = request, None
        except RobotError as error:
            self.failure = str(error)

    def _fail(self, cause: str) -> None:
        self._end()
        self.failure = self.failure or cause

    def _end(self) -> None:
        if self._rough and self._request.on_map:
            self._rough.navigator.stop()
        if self._request.learns:
            self.learner.restart(steady=False)
        self._request, self.gait.trial = Driving(STILL), Trial()
