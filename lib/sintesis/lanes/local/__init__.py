"""The built-in classifier, which quotes the user's own sentences and sends them nowhere."""
