"""A physical robot, disarmed: ros2 launch omnidog robot.launch.py params_file:=my_robot.yaml"""

from dog_stack.nodes.launching import describe


def generate_launch_description():
    return describe("hardware")
