"""`probe`: whether the answers of the agent went back when its memory did."""
