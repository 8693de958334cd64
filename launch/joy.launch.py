"""A gamepad for a robot that is running: ros2 launch omnidog joy.launch.py"""

from dog_stack.nodes.launching import describe_joystick


def generate_launch_description():
    return describe_joystick()
