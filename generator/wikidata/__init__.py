"""Wikidata's entities, read into typed facts by the same code whatever their source."""
