"""Reuse figures for researchers."""
