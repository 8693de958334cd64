"""Runs a benchmark's trials, each in the worlds of many seeds."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from dog_cli.output import progress
from dog_model.io.parallel import in_order, run_jobs

Case = TypeVar("Case")
Result = TypeVar("Result")


def run_cases(
    trials: Mapping[Case, Callable[[int], Result]],
    seeds: Iterable[int],
    label: str,
    workers: int | None = None,
) -> dict[Case, list[Result]]:
    """Each case's results, in the order of the seeds. `workers` None means every core.

    A trial is a function of the seed. It may run in another process, so it must change nothing.
    """
    worlds = list(seeds)
    jobs = [(trial, seed) for trial in trials.values() for seed in worlds]
    results = iter(in_order(run_jobs(_run, jobs, workers), len(jobs), label, progress))
    return {case: [next(results) for _ in worlds] for case in trials}


def over_seeds(
    trial: Callable[[int], Result], seeds: Iterable[int], label: str, workers: int | None = None
) -> list[Result]:
    """`run_cases` for a single case."""
    return run_cases({label: trial}, seeds, label, workers)[label]


def first_seeds(count: int) -> range:
    """Of the worlds that are kept for evaluation."""
    return range(1, count + 1)


def _run(job: tuple[Callable[[int], Result], int]) -> Result:
    trial, seed = job
    return trial(seed)
