"""Biomedical information extraction as SQL: DuckDB connections that have Lamella's functions."""

from lamella._connection import connect, load
from lamella._page import Page, view

__all__ = ["Page", "connect", "load", "view"]
