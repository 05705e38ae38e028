"""Sentences, words and word lists, for every stage."""
