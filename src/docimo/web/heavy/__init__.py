"""Requests that read or make a file. A child process answers them, and not the worker."""
