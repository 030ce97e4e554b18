"""More connectives at the same length, by the rewriter."""

from probe_stats.perturb.density import Density

_CONNECTIVES = Density("connectives", "连接词", lambda language, text: language.connectives(text))
make, dose = _CONNECTIVES.make, _CONNECTIVES.dose
