"""A simulated robot on rough ground: ros2 launch omnidog terrain.launch.py terrain:=rocks.npz"""

from dog_stack.nodes.launching import describe


def generate_launch_description():
    return describe("sim", required="terrain")
