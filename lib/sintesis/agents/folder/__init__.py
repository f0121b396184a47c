"""A folder of Markdown notes as a store."""
