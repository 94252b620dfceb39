"""Conditions times trials: reading an experiment, running it, storing it and summing it up."""
