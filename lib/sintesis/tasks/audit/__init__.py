"""`audit`: checking every entry against everything that the person has said."""
