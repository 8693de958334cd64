"""The `omnidog` command, benchmarks, reports and the live view."""
