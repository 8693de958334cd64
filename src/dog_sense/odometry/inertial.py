"""Carries the filter from one sample to the next by the IMU."""

import numpy as np

from dog_model.jit import kernel
from dog_model.sensing.sensors import NoiseSettings
from dog_model.state import GRAVITY, TICK, ZERO
from dog_sense.odometry.kalman import (
    ACCELEROMETER_BIAS,
    FEET,
    GYRO_BIAS,
    POSITION,
    TURN,
    VELOCITY,
    couple,
    rotate_matrix,
)
from dog_sense.records import Record, cross, dot, plus, put, record, triple, turned

_GYRO_DRIFT, _ACCELEROMETER_DRIFT = 0.02, 0.02
"""The shares of their first uncertainty by which the biases wander in a second."""
_SHOCK = 0.015
"""The share of a change between two samples of the accelerometer that is taken for its error."""


def new_imu(noise: NoiseSettings) -> Record:
    return record(
        gyro=np.zeros(3),
        acceleration=(0.0, 0.0, GRAVITY),
        force=(0.0, 0.0, GRAVITY),  # The last acceleration, along odom's axes and without its bias.
        turn_noise=np.full(3, noise.gyro**2 * TICK),  # Variances that a second adds.
        speed_noise=noise.accelerometer**2 * TICK,
        gyro_drift=(_GYRO_DRIFT * noise.gyro_bias) ** 2,
        accelerometer_drift=(_ACCELEROMETER_DRIFT * noise.accelerometer_bias) ** 2,
    )


@kernel
def predict(kalman: Record, imu: Record, elapsed: float, resting: bool) -> None:
    """A `resting` robot keeps its heading, whatever the gyro's noise says."""
    state, covariance, turn = kalman.state, kalman.covariance, kalman.turn
    turning = (elapsed, elapsed, 0.0 if resting else elapsed)
    x, y, z = turned(turn, plus(triple(imu.gyro, 0), triple(state, GYRO_BIAS), -1.0))
    rotate_matrix(turn, (x * turning[0], y * turning[1], z * turning[2]))
    force = turned(turn, plus(triple(imu.acceleration, 0), triple(state, ACCELEROMETER_BIAS), -1.0))
    shock = plus(force, triple(imu.force, 0), -1.0)
    put(imu.force, 0, force)
    acceleration, velocity = (force[0], force[1], force[2] - GRAVITY), triple(state, VELOCITY)
    step = plus(ZERO, plus(velocity, acceleration, elapsed / 2), elapsed)
    put(state, VELOCITY, plus(velocity, acceleration, elapsed))
    for i in range(3):
        state[POSITION + i] += step[i]
        swung = cross((1.0 * (i == 0), 1.0 * (i == 1), 1.0 * (i == 2)), step)
        for j in range(3):
            couple(covariance, POSITION + j, TURN + i, swung[j])
            couple(covariance, TURN + i, GYRO_BIAS + j, -turning[i] * turn[3 * i + j])
            couple(covariance, VELOCITY + i, ACCELEROMETER_BIAS + j, -elapsed * turn[3 * i + j])
    couple(covariance, VELOCITY + 0, TURN + 1, GRAVITY * elapsed)
    couple(covariance, VELOCITY + 1, TURN + 0, -GRAVITY * elapsed)
    speed_noise = imu.speed_noise + _SHOCK**2 * TICK * dot(shock, shock)
    for i in range(3):
        covariance[TURN + i, TURN + i] += turning[i] * imu.turn_noise[i]
        covariance[VELOCITY + i, VELOCITY + i] += elapsed * speed_noise
        covariance[GYRO_BIAS + i, GYRO_BIAS + i] += elapsed * imu.gyro_drift
        bias = ACCELEROMETER_BIAS + i
        covariance[bias, bias] += elapsed * imu.accelerometer_drift
        couple(covariance, POSITION + i, VELOCITY + i, elapsed)
        for foot in range(FEET + i, FEET + 12, 3):
            state[foot] -= step[i]
            couple(covariance, foot, VELOCITY + i, -elapsed)
