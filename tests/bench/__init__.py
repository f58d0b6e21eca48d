"""The benchmarks: ./dev bench. docs/figures.md has the method and the current figures."""
