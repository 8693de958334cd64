"""A robot under Nav2: ros2 launch omnidog nav2.launch.py map:=room.yaml controller:=omnidog"""

from dog_stack.nodes.launching import describe_nav2


def generate_launch_description():
    return describe_nav2()
