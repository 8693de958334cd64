"""`omnidog mock`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_ros.process import Process
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.hardware.link_settings import BusSettings
from dog_sim_bridge.mocks.wiring import calibrated
from dog_sim_bridge.nodes.mock_robot import MockRobot
from dog_stack.configuration.catalog import node_parameters
from dog_stack.configuration.parameter_file import write_robot_file


def add_mock(process: Process, values: Values, namespace: str) -> tuple[MockRobot, Values]:
    """The mock, and the settings that drive it."""
    values = calibrated(robot_of(values), values)
    mock = process.add(partial(MockRobot, values), node_parameters("mock_robot", values), namespace)
    if values.get("hardware_driver", {}).get("link") in BUSES:
        bus = values.get(BusSettings.section, {}) | {"port": str(mock.port)}
        values = values | {BusSettings.section: bus}
    return mock, values


def run_mock(values: Values, out: Path, namespace: str) -> None:
    with suppress(KeyboardInterrupt), Process() as process:
        _, values = add_mock(process, values, namespace)
        write_robot_file(out, values, "Written by omnidog mock, for that mock alone.")
        print(f"The mock is ready for: omnidog up --driver hardware --params {out}", flush=True)
        process.spin()
