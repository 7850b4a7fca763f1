"""Builds that the Build page starts: what was asked for, how long it should take, and its process."""
