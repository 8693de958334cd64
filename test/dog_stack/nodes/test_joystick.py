import math

from geometry_msgs.msg import Pose, Twist
from sensor_msgs.msg import Joy

from dog_stack.joystick import Joystick, JoystickSettings, Orders
from dog_stack.nodes.joystick import JoystickNode
from ros_robot import simulated

A, B, X, Y, LEFT_SHOULDER, RIGHT_SHOULDER = 0, 1, 2, 3, 9, 10
FORWARD = [0.0, 1.0, 0.0, 0.0]


def held(*buttons):
    return [int(index in buttons) for index in range(12)]


def test_nothing_but_a_stop_counts_without_the_dead_mans_button():
    pad = Joystick(JoystickSettings())
    assert pad.step(FORWARD, held(A, X, Y)) == Orders()
    assert pad.step(FORWARD, held(B)).request == "stop"
    assert pad.step([], held(B, X, LEFT_SHOULDER)).request is None


def test_sticks_are_bounded_and_letting_go_sends_one_zero():
    pad = Joystick(JoystickSettings())
    assert pad.step([0.05, 7.0, math.nan], held(LEFT_SHOULDER)).velocity == (0.4, 0, 0)
    assert pad.step(FORWARD, held()).velocity == (0, 0, 0)
    assert pad.step(FORWARD, held()) == Orders()


def test_a_pad_drives_poses_seats_and_stops_a_robot():
    with simulated({"sim_driver": {"real_time_factor": 4.0}}) as robot:
        robot.process.add(JoystickNode)
        twists, poses = robot.record(Twist, "cmd_vel"), robot.record(Pose, "body_pose")

        def hold(until, *buttons, axes=()):
            joy = Joy(axes=list(axes), buttons=held(*buttons))
            robot.wait(lambda: robot.publish("joy", joy) or until(), "the pad's effect")

        hold(lambda: robot.pose.x > 0.3, LEFT_SHOULDER, axes=FORWARD)
        robot.wait(lambda: twists[-1].linear.x == 0, "a silent pad to let go")
        robot.assert_stands()
        hold(lambda: poses and poses[-1].orientation.y > 0.09, RIGHT_SHOULDER, axes=FORWARD)
        hold(lambda: poses[-1] == Pose())
        robot.run(2.0)
        for mode, button in (("seated", A), ("idle", Y), ("stopped", B), ("idle", X)):
            hold(lambda mode=mode: robot.mode == mode, LEFT_SHOULDER, button)
