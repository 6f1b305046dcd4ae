"""The graphs of time series."""
