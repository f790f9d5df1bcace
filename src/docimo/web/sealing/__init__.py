"""Encrypting what has not been released, under a key that only the service's secret opens."""
