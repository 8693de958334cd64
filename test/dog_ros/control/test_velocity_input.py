from contextlib import closing
from functools import partial

import pytest
from geometry_msgs.msg import TwistStamped

from dog_ros.client import Client
from dog_ros.control.velocity_input import VelocityInput
from dog_ros.guest import Guest
from dog_ros.node import DogNode
from dog_ros.process import Process
from ros_robot import twist


@pytest.mark.parametrize("offered_stamped", [False, True])
def test_either_type_or_both_arrive_and_a_single_one_stays_single(offered_stamped):
    with Process() as process:
        client, heard = Client(process), set()
        host = process.add(partial(DogNode, "gait"))
        with (
            closing(VelocityInput(host, offered_stamped, lambda v: heard.add(v.x))),
            closing(Guest(host, "nav2")) as nav2,
            closing(Guest(host, "teleop")) as teleop,
        ):

            def send(guest, message, speed):
                publisher = guest.node.create_publisher(type(message), "cmd_vel", 10)
                client.wait(lambda: publisher.publish(message) or speed in heard, "cmd_vel")

            def types():
                return dict(host.get_topic_names_and_types())["/cmd_vel"]

            send(nav2, TwistStamped(twist=twist(0.1)), 0.1)
            client.wait(lambda: types() == ["geometry_msgs/msg/TwistStamped"], "one type")
            send(teleop, twist(0.2), 0.2)
            send(nav2, TwistStamped(twist=twist(0.3)), 0.3)
