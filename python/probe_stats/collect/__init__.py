"""Texts, perturbations, judges and providers: how a variant is made and a score is got."""
