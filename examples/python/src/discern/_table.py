"""Unwraps DataFrames and arrays of objects into the library's Table, which says what cells mean."""

import datetime
import functools
import numbers
import sys
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from ._arrays import Array
from ._core import DateOrder, Role, Table

# A column's name, its numbers or else a list of its objects, and whether its dtype is categorical.
Column = tuple[str, Array | list[Any], bool]

LONG_CODES = 2**53  # From here on a float makes one number of several whole ones.
ROLES = [*Role.__members__, *(f"time:{order}" for order in DateOrder.__members__)]

# The library's advice, and how to follow it in Python.
ADVICE = {
    "give it the role of numbers": 'give it the role "number" in roles=',
    "or that of a category": 'or "category" if it holds codes',
    "give it the role of times": 'give it the role "time" in roles=',
    "give the order of its dates: dmy, mdy or ymd": (
        'give it the role "time:dmy", "time:mdy" or "time:ymd" in roles='
    ),
    "give the decimal mark": "turn the column into numbers first, as pandas.read_csv can",
}


def _is(X: object, package: str, kind: str) -> bool:
    """pandas and polars are optional: if X is theirs, the caller has imported them."""
    return package in sys.modules and isinstance(X, getattr(sys.modules[package], kind))


def tabular(X: Any) -> Any:
    """X as a DataFrame or a 2-D array if it is a table, and None if it is a matrix of numbers."""
    if _is(X, "pandas", "DataFrame"):
        return None if X.shape[1] > 0 and hasattr(X, "sparse") else X
    if _is(X, "polars", "DataFrame"):
        return X
    if _is(X, "pandas", "Series") or _is(X, "polars", "Series"):
        return None if tabular(X.to_numpy()) is None else X.to_frame()
    if isinstance(X, list | tuple) and not (X and isinstance(X[0], np.ndarray)):
        X = np.array(X, dtype=object)
    if not isinstance(X, np.ndarray) or X.dtype.kind not in "OSTUMm" or X.ndim not in (1, 2):
        return None
    if X.dtype.kind == "O" and all(isinstance(cell, numbers.Number | np.bool_) for cell in X.flat):
        return None
    return X[:, None] if X.ndim == 1 else X


def scalar_for(X: Any) -> type[np.floating[Any]]:
    """float32 if every column has that type."""
    dtypes = [X.dtype] if isinstance(X, np.ndarray) else X.dtypes
    return np.float32 if {str(dtype).lower() for dtype in dtypes} == {"float32"} else np.float64


def filled(X: Any, roles: Mapping[Any, str] | None = None) -> Table:
    """The cells of what `tabular` gave. `roles` overrule the dtypes."""
    table, left = Table(), dict(roles or {})
    for place, (name, cells, is_category) in enumerate(_columns(X)):
        if isinstance(cells, list):
            table.add_objects(name, cells, functools.partial(_cell, name or place))
        else:
            table.add_numbers(name, np.ascontiguousarray(cells, np.float64))
        role = left.pop(name, left.pop(place, "category" if is_category else None))
        if role is None:
            continue
        if role not in ROLES:
            raise ValueError(f"there is no role {role!r}; there are {', '.join(ROLES)}")
        kind, _, order = role.partition(":")
        table.set_role(place, Role[kind])
        if order:
            table.set_date_order(place, DateOrder[order])
    if left:
        raise ValueError(f"roles has the column {next(iter(left))!r}, but X does not")
    return table


def _columns(X: Any) -> Iterator[Column]:
    if isinstance(X, np.ndarray):
        for cells in np.asarray(X).T:
            yield "", _from_numpy(cells), False
    elif _is(X, "polars", "DataFrame"):
        for column in X:
            kind = column.dtype.base_type().__name__
            yield column.name, _from_polars(column), kind in ("Categorical", "Enum")
    else:
        for name, column in X.items():
            shown = name if isinstance(name, str) else ""
            yield shown, _from_pandas(column), column.dtype.name == "category"


def _from_numpy(cells: Array) -> Any:
    if cells.dtype.kind == "M":
        cells = cells.astype(np.result_type(cells, "datetime64[s]"))  # ISO text needs the whole date.
        return np.where(np.isnat(cells), "", np.datetime_as_string(cells)).tolist()
    if cells.dtype.kind == "m":
        return cells / np.timedelta64(1, "s")
    is_long = cells.dtype.kind in "iu" and cells.max(initial=0) >= LONG_CODES
    return cells if cells.dtype.kind in "biuf" and not is_long else cells.tolist()


def _from_pandas(column: Any) -> Any:
    if column.dtype.name.startswith("period"):
        column = column.dt.start_time
    dtype = column.dtype
    if isinstance(dtype, np.dtype):
        return _from_numpy(column.to_numpy())
    if dtype.kind in "bf" or (dtype.kind in "iu" and not (column >= LONG_CODES).any()):
        return column.to_numpy(np.float64, na_value=np.nan)
    return column.tolist()


def _from_polars(column: Any) -> Any:
    is_long = column.dtype.is_integer() and (column.max() or 0) >= LONG_CODES
    if (column.dtype.is_numeric() and not is_long) or str(column.dtype) == "Boolean":
        return column.cast(float).to_numpy()
    return column.to_list()


def _cell(column: str | int, value: Any) -> float | str | None:
    """Any object but a str, a float, a small int or None, as one of those."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, np.datetime64 | np.timedelta64):
        cell: float | str = _from_numpy(np.array([value]))[0]
        return cell
    if isinstance(value, int | np.integer):
        return str(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes | str):
        return value.decode() if isinstance(value, bytes) else value
    if isinstance(value, Collection | complex | np.complexfloating):
        allowed = "argument must be a string, a real number or a time"  # As NumPy words it.
        raise TypeError(f"in column {column!r}, an {allowed}, not {type(value).__name__}")
    return float(value) if hasattr(value, "__float__") else str(value)
