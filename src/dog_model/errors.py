"""The two ways in which a request fails."""


class InputError(ValueError):
    """The request was wrong. The message names the file, the place and the cause."""


class RobotError(RuntimeError):
    """The request was sound, but the robot or the planner could not carry it out."""
