"""The one reader and the one writer of users' tables. Loads no statistics library."""

from probe_stats.core.tables.cells import fold, parse_number
from probe_stats.core.tables.files import check_archive, read_bytes, read_text, write_file
from probe_stats.core.tables.headers import Column
from probe_stats.core.tables.read import Table, read_table, table_from_rows
from probe_stats.core.tables.write import frame_csv, write_csv, write_frame, write_xlsx

__all__ = [
    "Column",
    "Table",
    "check_archive",
    "fold",
    "frame_csv",
    "parse_number",
    "read_bytes",
    "read_table",
    "read_text",
    "table_from_rows",
    "write_csv",
    "write_file",
    "write_frame",
    "write_xlsx",
]
