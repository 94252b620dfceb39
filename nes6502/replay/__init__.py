"""A run as data, and driving a machine along it."""
