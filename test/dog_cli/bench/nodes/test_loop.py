import math

from dog_cli.bench.findings import Findings
from dog_cli.bench.nodes.loop_bench import measure_up
from dog_cli.bench.trot.endurance import measure_soak


def test_the_loop_is_measured_from_another_process():
    measure_up(findings := Findings(), 1.0)
    measured = {target.name: target.measured for target in findings.targets}
    assert all(map(math.isfinite, measured.values()))
    assert measured["ROS loop: still on its path at the end"] == 1


def test_a_short_soak_has_no_fall_and_no_creep():
    falls, _, creep = measure_soak(seed=1001, minutes=0.1)
    assert falls.met and creep.met
