"""A language is a settings file, plus code only where it has real morphology."""

from generator.languages.files import language_codes, load_language
from generator.languages.language import Language, Word

__all__ = ["Language", "Word", "language_codes", "load_language"]
