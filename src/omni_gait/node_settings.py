"""The settings that only the nodes have."""

from typing import ClassVar

from dog_model.settings import Settings, setting


class CmdVelSettings(Settings):
    section: ClassVar[str] = "trot_gait.cmd_vel"

    stamped: bool = setting(False, "", "While nothing publishes cmd_vel, offer TwistStamped.")
    timeout: float = setting(0.5, "s", "The robot stands when cmd_vel is this old.", 0.05, 5.0)


class StartSettings(Settings):
    section: ClassVar[str] = "path_follower.start"

    path: str = setting("", "", "A path file or built-in name, followed once the robot stands.")


class OnlineSettings(Settings):
    section: ClassVar[str] = "balance_learner.online"

    frozen: bool = setting(False, "", "Learns nothing during ordinary walking.")


class PolicySettings(Settings):
    section: ClassVar[str] = "policy_server"

    policy: str = setting("", "", "A policy file, or none. Empty: the last fit, else the default.")
    folder: str = setting("", "", "Where services keep files. Empty: $ROS_HOME/omnidog/NAMESPACE.")
    memory: str = setting("robot", "", "Names a physical robot's last fit, to keep robots apart.")
