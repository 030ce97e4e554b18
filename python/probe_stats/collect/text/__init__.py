"""Length, idioms, connectives, paragraphs, numbers and names, per language."""

from probe_stats.collect.text.chinese import Chinese
from probe_stats.collect.text.english import English
from probe_stats.collect.text.language import Language, paragraphs
from probe_stats.collect.text.lists import data_lines, read_lexicon, word_list

__all__ = ["Language", "data_lines", "language_for", "paragraphs", "read_lexicon", "word_list"]


def language_for(code: str, idiom_lexicon: frozenset[str] = frozenset()) -> Language:
    """The counter for "zh" or "en". A lexicon adds to the Chinese idioms."""
    return Chinese(idiom_lexicon) if code == "zh" else English()
