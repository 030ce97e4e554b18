"""lme4 and statsmodels. Neither sees the other's answer."""
