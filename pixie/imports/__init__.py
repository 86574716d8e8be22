"""Readers for chat exports."""

from pixie.imports.export import is_pixie_export, read_export
from pixie.imports.message import ImportedMessage
from pixie.imports.options import DateOrder, ImportOptions
from pixie.imports.report import Format, Report, Skip

__all__ = [
    "DateOrder",
    "Format",
    "ImportOptions",
    "ImportedMessage",
    "Report",
    "Skip",
    "is_pixie_export",
    "read_export",
]
