import json
import math
from functools import partial
from operator import mul

from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import first_seeds, run_cases
from dog_cli.estimate import Estimate
from dog_cli.output import table_text


def test_each_case_gets_its_own_results_in_the_order_of_the_seeds():
    trials = {factor: partial(mul, factor) for factor in (10, -1)}
    assert run_cases(trials, first_seeds(3), "", workers=1) == {10: [10, 20, 30], -1: [-1, -2, -3]}


def test_a_figure_that_was_not_measured_meets_no_target(capsys):
    findings, laps = Findings(), Estimate.of([1.0, 3.0])
    dog = findings.about("bus dog")
    dog.add_row("Laps", {"lap (s)": laps})
    dog.at_most("lap (s)", laps, 2)
    dog.at_least("lap (s)", laps, 2.1)
    dog.at_most("drift", math.nan, 1)
    dog.at_least("speed", Estimate.of([]), 0)
    findings.show(as_json=True)
    shown = json.loads(capsys.readouterr().out)
    assert [target["met"] for target in shown["targets"]] == [True, False, False, False]
    assert shown["targets"][0]["name"] == "bus dog: lap (s)"
    assert shown["tables"]["Laps"][0]["lap (s)"]["mean"] == 2


def test_cells_go_under_their_own_titles():
    assert table_text([{"a": 1, "b": 2}, {"c": 4, "b": 3}]) == [
        ["a", "b", "c"],
        ["1", "2", ""],
        ["", "3", "4"],
    ]
