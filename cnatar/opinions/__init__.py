"""Summaries of many reviews of one thing."""
