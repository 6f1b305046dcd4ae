"""A module for each family of measures: its functions and their results."""
