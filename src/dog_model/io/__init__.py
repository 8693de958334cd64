"""Files: tables, grids, archives, parameter files and resumable jobs."""
