"""Simulated robots behind the protocols of physical ones, for rehearsals and tests."""
