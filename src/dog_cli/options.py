"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dog_model.kinds import EngineName, GaitName, SensorsName

MAX_YAW = 6.3
"""A full turn, rounded up. A larger yaw was given in degrees."""

RobotOption = Annotated[
    str | None,
    Option("--robot", metavar="URDF", help="A URDF or xacro file. [default: LittleDog]"),
]
EngineOption = Annotated[EngineName | None, Option(help="The simulator. [default: pybullet]")]
SeedOption = Annotated[
    int | None, Option(min=0, help="The world: 0 is the perfect robot, others have errors.")
]
NamespaceOption = Annotated[str, Option(help="For every node and topic.")]
FrameOption = Annotated[str, Option(help="base_link counts from where the robot stands.")]
RunningOption = Annotated[bool, Option("--running", help="Use the robot that runs over ROS.")]
TrainingEngineOption = Annotated[EngineName, Option("--engine", help="The simulator.")]
GaitOption = Annotated[GaitName | None, Option("--gait", help="The gait and its follower.")]
PolicyOption = Annotated[
    str | None,
    Option("--policy", metavar="FILE|none", help="The balance policy. [default: the shipped one]"),
]
FrozenOption = Annotated[bool, Option("--frozen", help="Learn nothing during the run.")]
SpeedOption = Annotated[
    float | None, Option("--speed", metavar="M_PER_S", help="The cruising speed.")
]
ParamsOption = Annotated[
    Path | None, Option("--params", metavar="FILE", help="A ROS parameter file.")
]
SetOption = Annotated[
    list[str] | None,
    Option("--set", metavar="NODE.NAME=VALUE", help="One setting, over the parameter file's."),
]
TraceOption = Annotated[
    Path | None, Option("--trace", metavar="FILE.csv", help="Write the true state of every tick.")
]
FilmOption = Annotated[
    Path | None,
    Option(
        "--report", metavar="FILE", help="Draw the run: .png, .svg, .pdf, .html, or a .gif film."
    ),
]
ReportOption = Annotated[
    Path | None, Option("--report", metavar="FILE", help="Draw the run: .png, .svg, .pdf or .html.")
]
ViewOption = Annotated[bool, Option("--view", help="Watch in a browser, in real time.")]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
OutOption = Annotated[Path, Option("--out", help="Where to write the result.")]
WorkersOption = Annotated[
    int | None, Option("--workers", min=1, help="Processes to use. [default: every core]")
]
ClusterOption = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
]
ActuatorOption = Annotated[
    str | None,
    Option(
        "--actuator",
        metavar="NAME",
        help="The servos: littledog, unitree, sts3215 or pwm. [default: the likeliest]",
    ),
]
SensorsOption = Annotated[
    SensorsName | None, Option("--sensors", help="What the robot senses. [default: mocap]")
]
LocaliserOption = Annotated[
    bool, Option("--localiser", help="It also has a slow, late pose from a localiser.")
]
