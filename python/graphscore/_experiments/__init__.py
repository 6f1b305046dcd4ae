"""Many estimates at once: their rows, tables and summaries."""
