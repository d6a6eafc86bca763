"""Cores, processes, threads and files. Nothing here knows of documents."""
