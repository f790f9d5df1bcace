"""Deleting personal records after the retention period. Released results stay."""
