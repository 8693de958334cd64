"""Paths as a grid planner gives them."""

import numpy as np

from dog_model.path import PlanarPath


def cells(start, goal, diagonals=True, cell=0.05):
    """The centres of the cells along a straight line."""
    first, last = (np.round(np.array(end[:2]) / cell) for end in (start, goal))
    line = np.round(np.linspace(first, last, int(np.abs(last - first).max()) + 1))
    if not diagonals:
        line = np.insert(line, range(1, len(line)), np.column_stack([line[1:, 0], line[:-1, 1]]), 0)
    return cell * line[np.append(True, np.diff(line, axis=0).any(axis=1))]


def grid_plan(start, goal, headings="unset", diagonals=True):
    """From the robot's cell to the goal itself. Headings are unset, or those of the segments."""
    points = np.vstack([cells(start, goal, diagonals)[:-1], goal[:2]])
    x, y = np.diff(points, axis=0).T
    return PlanarPath.through(points, np.append(np.arctan2(y, x) * (headings != "unset"), goal[2]))
