"""What the benchmarks share: clocks, tables, corpora and the reference tools."""
