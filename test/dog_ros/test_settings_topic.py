from dog_ros.settings_topic import follow_settings
from omni_gait.nodes.common import follow_gait_settings
from ros_robot import simulated


def test_a_late_listener_gets_every_setting_with_its_type_and_then_each_change():
    with simulated() as robot:
        gait, heard, kits = robot.nodes["trot_gait"].gait, [], []
        follow_settings(robot.node, "gait_settings", heard.append)
        follow_gait_settings(robot.node, kits.append)
        robot.wait(lambda: heard, "gait_settings")
        assert repr(heard[-1]) == repr(gait.settings.model_dump())
        robot.set_parameters("trot_gait", {"max_speed": 0.11})
        robot.wait(lambda: kits and kits[-1].gait_settings.max_speed == 0.11, "the change")
        assert kits[-1].gait_settings == gait.settings
