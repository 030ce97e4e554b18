"""Any linear mixed model, fitted by lme4 and by statsmodels, and the two fits compared."""
