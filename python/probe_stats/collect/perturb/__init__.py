"""From an essay to its variants, and the checks of a variant."""
