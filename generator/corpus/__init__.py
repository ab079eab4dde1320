"""Real first sentences beside their items' facts: the folder that holds them, and how one is built."""

from generator.corpus.folder import Article, Corpus, read_lines, split_of

__all__ = ["Article", "Corpus", "read_lines", "split_of"]
