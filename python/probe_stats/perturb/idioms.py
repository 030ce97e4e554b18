"""More idioms (成语) at the same length, by the rewriter."""

from probe_stats.perturb.density import Density

_IDIOMS = Density("idioms", "成语", lambda language, text: language.idioms(text))
make, dose = _IDIOMS.make, _IDIOMS.dose
