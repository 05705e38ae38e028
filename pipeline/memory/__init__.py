"""Finds what a request may lean on: stored facts, the team's documents and earlier mail."""
