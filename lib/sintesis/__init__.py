"""Sintesis Mingguan keeps a personal agent's memory true. It proposes; a person decides."""

__version__ = "0.2.0"
__all__ = ["Sintesis", "SintesisError"]

from sintesis.api import Sintesis, SintesisError
