"""Our own words in the person's language. A language is one gettext catalogue in this folder, such as pt.po.

Nothing here is global: whoever prints is handed a `Language`. English reads no file and loads no library.
"""

from sintesis.translation.language import ENGLISH, Language, Phrase

__all__ = ["ENGLISH", "Language", "Phrase"]
