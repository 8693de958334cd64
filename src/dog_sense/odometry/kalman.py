"""The error-state Kalman filter: its state, and the steps that every measurement shares.

The attitude's error is a small turn about odom's axes, which carries the velocity and the feet with
it. So the legs never seem to tell the heading, which they can't.
"""

import math

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import ZERO, Vector3
from dog_sense.records import Record, cross, dot, plus, put, record, triple

POSITION, VELOCITY, TURN, GYRO_BIAS, ACCELEROMETER_BIAS = 0, 3, 6, 9, 12
FEET = 15
"""Where each foot stands, from the body's origin, along odom's axes."""
SLIP = 27
"""How fast standing feet slide ahead, left and up, for each m/s forward; then for each leftward."""
JOINT_BIASES = 33
DRIFT = 45
"""What the legs and the IMU agree on, but is wrong: along the way, left and up, for each metre."""
SIZE = 48
YAW = TURN + 2
POSE = (POSITION, POSITION + 1, POSITION + 2, TURN, TURN + 1, YAW)

Pose = tuple[float, float, float, float, float, float]
"""x, y and z, m; roll, pitch and yaw, rad."""


def new_filter() -> Record:
    return record(
        state=np.zeros(SIZE),  # The attitude is in `turn` instead.
        turn=np.eye(3).ravel(),  # From the body's frame to odom.
        covariance=np.zeros((SIZE, SIZE)),
        error=np.zeros(SIZE),  # What measurements have found since the last `settle`.
        row=np.zeros(SIZE),  # The next measurement's Jacobian.
        gain=np.zeros(SIZE),
    )


@kernel
def filtered_pose(kalman: Record) -> Pose:
    (x, y, z), turn = triple(kalman.state, POSITION), kalman.turn
    pitch = math.atan2(-turn[6], math.hypot(turn[7], turn[8]))
    return x, y, z, math.atan2(turn[7], turn[8]), pitch, math.atan2(turn[3], turn[0])


@kernel
def couple(covariance: Array, target: int, source: int, factor: float) -> None:
    """The error `target` gains `factor` times the error `source`."""
    for i in range(SIZE):
        covariance[target, i] += factor * covariance[source, i]
    for i in range(SIZE):
        covariance[i, target] += factor * covariance[i, source]


@kernel
def observe(kalman: Record, residual: float, variance: float) -> None:
    """One measurement, whose Jacobian is in `row`. That is cleared."""
    covariance, row, gain, error = kalman.covariance, kalman.row, kalman.gain, kalman.error
    for i in range(SIZE):
        gain[i] = 0.0
    for j in range(SIZE):
        if row[j] != 0.0:
            residual -= row[j] * error[j]
            for i in range(SIZE):
                gain[i] += row[j] * covariance[j, i]
    for i in range(SIZE):
        variance += row[i] * gain[i]
        row[i] = 0.0
    scale = 1 / math.sqrt(variance)
    for i in range(SIZE):
        gain[i] *= scale
        error[i] += gain[i] * scale * residual
    for j in range(SIZE):
        factor = gain[j]
        for i in range(SIZE):
            covariance[j, i] -= factor * gain[i]


@kernel
def settle(kalman: Record) -> None:
    """Moves the error that has been found into the state."""
    state, error = kalman.state, kalman.error
    turn = triple(error, TURN)
    for first in (VELOCITY, FEET, FEET + 3, FEET + 6, FEET + 9):
        put(state, first, rotated(triple(state, first), turn))
    rotate_matrix(kalman.turn, turn)
    for i in range(SIZE):
        state[i] += error[i]
        error[i] = 0.0


@kernel
def copy_covariances(kalman: Record, gyro_noise: float, both: Array) -> None:
    """Those of `Covariances`, into a zeroed array of 2 x 6 x 6."""
    pose, twist = both[0], both[1]
    covariance, turn = kalman.covariance, kalman.turn
    for i in range(6):
        for j in range(6):
            pose[i, j] = covariance[POSE[i], POSE[j]]
    for i in range(3):
        for j in range(3):
            twist[3 + i, 3 + j] = covariance[GYRO_BIAS + i, GYRO_BIAS + j]
            for k in range(3):
                row = triple(covariance[VELOCITY + k], VELOCITY)
                twist[i, j] += turn[3 * k + i] * dot(row, (turn[j], turn[3 + j], turn[6 + j]))
        twist[3 + i, 3 + i] += gyro_noise**2


@kernel
def rotated(vector: Vector3, turn: Vector3) -> Vector3:
    """By a rotation vector, rad."""
    angle = math.sqrt(dot(turn, turn)) + 1e-30
    axis = plus(ZERO, turn, 1 / angle)
    across = cross(axis, vector)
    return plus(plus(vector, across, math.sin(angle)), cross(axis, across), 1 - math.cos(angle))


@kernel
def rotate_matrix(matrix: Array, turn: Vector3) -> None:
    for i in range(3):
        column = matrix[i], matrix[3 + i], matrix[6 + i]
        matrix[i], matrix[3 + i], matrix[6 + i] = rotated(column, turn)
