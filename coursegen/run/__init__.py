"""Decide which lessons must run, and have the worker run them."""
