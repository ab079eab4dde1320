"""A language is a settings file here, plus code only where it has real morphology."""

from generator.languages.language import Language, Word, language_codes, load_language

__all__ = ["Language", "Word", "language_codes", "load_language"]
