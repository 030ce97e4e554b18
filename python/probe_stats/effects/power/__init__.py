"""How many essays a study needs: by formula, and by simulation from a pilot."""
