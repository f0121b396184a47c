"""The lane that asks a web chat, in the user's own account."""
