"""A slow, obvious version of each measure, written from its definition."""
