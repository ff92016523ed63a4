"""In a challenge, a student's model has to beat the author's baselines on sealed rows."""

SEALED_KEY = "sealed.key"  # the file beside a challenge's declaration that seeds its sealed rows
