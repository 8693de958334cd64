"""Runs independent jobs on every core or on a Dask cluster, and keeps each finished result."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from dog_model.errors import InputError, from_extra
from dog_model.io.archive import Arrays, read_arrays
from dog_model.io.files import atomic_write

Job = TypeVar("Job")
Result = TypeVar("Result")


Progress = Callable[[Iterable[Any], str, int], Iterator[Any]]
"""Passes items through while showing a label and the share of a total."""


def no_progress(items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    return iter(items)


def in_order(
    results: Iterable[tuple[int, Result]], count: int, label: str, progress: Progress
) -> list[Result]:
    """Waits for all the `count` results of `run_jobs` or `run_resumable`."""
    found = dict(progress(results, label, count))
    return [found[index] for index in range(count)]


def work_folder(out: Path) -> Path:
    """Where the finished jobs wait until the file `out` is written."""
    return out.with_name(f"{out.name}.work")


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[tuple[int, Result]]:
    """Each job's index and result, as they finish. `workers` None means every core."""
    numbered = partial(_numbered, work)
    if cluster:
        yield from _on_cluster(numbered, list(enumerate(jobs)), cluster)
        return
    from joblib import Parallel, delayed

    pool = Parallel(n_jobs=workers or -1, return_as="generator_unordered", batch_size=1)
    yield from pool(delayed(numbered)(job) for job in enumerate(jobs))


def run_resumable(
    work: Callable[[Job], Arrays],
    jobs: Sequence[Job],
    folder: Path,
    recipe: str,
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[tuple[int, Arrays]]:
    """As `run_jobs`, but results are kept in `folder`, and a kept job is not run again.

    `recipe` and a job's `repr` must together name all that its result depends on.
    """
    files = [
        folder / f"{hashlib.sha256(f'{recipe} {job!r}'.encode()).hexdigest()[:24]}.npz"
        for job in jobs
    ]
    missing = []
    for index, file in enumerate(files):
        if file.exists():
            yield index, read_arrays(file)
        else:
            missing.append(index)
    for place, result in run_jobs(work, [jobs[index] for index in missing], workers, cluster):
        members: dict[str, Any] = result
        with atomic_write(files[missing[place]]) as stream:
            np.savez_compressed(stream, **members)
        yield missing[place], result


def _numbered(work: Callable[[Job], Result], item: tuple[int, Job]) -> tuple[int, Result]:
    return item[0], work(item[1])


def _on_cluster(work: Callable[[Job], Result], jobs: list[Job], address: str) -> Iterator[Result]:
    with from_extra("cluster"):
        from distributed import Client, as_completed
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        for future in as_completed(client.map(work, jobs, pure=False)):
            yield future.result()
