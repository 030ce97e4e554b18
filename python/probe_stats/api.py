"""The package's public names, for programs that import them from here."""

from probe_stats import __getattr__ as __getattr__
