"""A simulated robot on a flat floor: ros2 launch omnidog sim.launch.py path:=star rviz:=true"""

from dog_stack.nodes.launching import describe


def generate_launch_description():
    return describe("sim")
