"""The benchmarks of trotting and learning."""
