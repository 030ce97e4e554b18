"""One module per step of a study. Joins the layers below; prints nothing."""
