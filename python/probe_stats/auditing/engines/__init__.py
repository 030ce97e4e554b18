"""The engines that fit an audited model. R and Python share its data, and nothing else."""
