import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from dog_cli.reports.recording import read_runs, run_result
from dog_model.errors import InputError
from dog_model.io.rosbag.reader import ODOMETRY, read_bag
from dog_model.io.rosbag.writer import BagWriter, Topic
from dog_model.path import PlanarPath
from dog_model.path_files import load_path
from dog_ros.messages import pose_message, set_stamp

POSES = np.column_stack([np.linspace(0, 1, 101), np.full(101, 0.004), np.full(101, 0.02)])


def odometry(tick):
    message = Odometry()
    message.pose.pose = pose_message(POSES[tick], "").pose
    set_stamp(message.header.stamp, 50 + tick / 10)
    return serialize_message(message)


def foreign(folder, storage, topics=("/rex/odom",)):
    with Writer(folder, version=9, storage_plugin=storage) as bag:
        for topic in topics:
            channel = bag.add_connection(topic, ODOMETRY, typestore=get_typestore(Stores.LATEST))
            for tick in range(len(POSES)):
                bag.write(channel, tick + 1, odometry(tick))
    return folder


@pytest.mark.parametrize("storage", StoragePlugin)
def test_another_programs_bag_is_a_path_and_a_run(tmp_path, monkeypatch, storage):
    bag = foreign(tmp_path / "bag", storage)
    monkeypatch.chdir(tmp_path)
    assert load_path("bag").poses == pytest.approx(POSES)
    with pytest.raises(InputError, match="give one as --path"):
        read_runs(bag, None, None)
    (run,) = read_runs(bag, PlanarPath.through([(0, 0), (1, 0)]), None).runs()
    result = run_result(run)
    assert (result["distance_rmse"], result["angle_rmse"]) == pytest.approx((0.004, 0.02))
    assert result["lap_time"] == pytest.approx(9.8, abs=0.15) and math.isnan(
        result["foot_hit_rmse"]
    )


def test_of_two_topics_one_must_be_chosen(tmp_path):
    bag = foreign(tmp_path / "bag", StoragePlugin.MCAP, ("/a/odom", "/b/odom"))
    with pytest.raises(InputError, match=r"choose a topic, as in .*bag:/a/odom"):
        load_path(bag)
    assert len(load_path(f"{bag}:/b/odom").poses) == len(POSES)


@pytest.fixture(scope="module")
def unclosed(tmp_path_factory):
    bag = BagWriter(folder := tmp_path_factory.mktemp("bags") / "bag")
    for tick in range(len(POSES)):
        bag.write(Topic("/odom", ODOMETRY, "", "", False), tick + 1, odometry(tick))
        if tick % 10 == 9:
            bag.flush()
    return folder / "bag_0.mcap"


def test_a_bag_is_never_written_over(unclosed):
    with pytest.raises(InputError, match="exists already"):
        BagWriter(unclosed.parent)


def test_a_file_that_was_cut_short_gives_what_it_has(unclosed):
    assert len(list(read_bag(unclosed))) == 100
    (cut := unclosed.parent.with_name("cut.mcap")).write_bytes(unclosed.read_bytes()[:-400])
    assert len(list(read_bag(cut))) == 90


@given(st.integers(0, 10**6), st.integers(0, 255))
def test_a_damaged_bag_gives_true_poses_or_an_input_error(unclosed, place, value):
    content = bytearray(unclosed.read_bytes())
    content[place % len(content)] = value
    (file := unclosed.parent.with_name("damaged.mcap")).write_bytes(content)
    with suppress(InputError):
        assert load_path(file).poses[:, 1] == pytest.approx(0.004)
