doctor-at = { $version } at { $path }
doctor-rscript = Rscript, because { $why }
doctor-only-for = missing; only for { $use }
doctor-old-lme4 = { $version }; `audit` needs { $needed } for covariance structures such as ar1()
doctor-missing = missing
doctor-agree = lme4 and statsmodels agree
doctor-word = { $word }
doctor-help = Check R, the bridge to it and the packages, and say how to install what is missing.
