"""The benchmarks of rough terrain."""
