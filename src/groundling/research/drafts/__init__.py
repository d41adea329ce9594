"""Checks on the prose that a model writes about results."""
