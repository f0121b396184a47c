"""Finding secrets in text, and hiding them."""
