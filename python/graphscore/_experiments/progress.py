"""A progress bar for a batch that takes long."""

import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from .._inputs.options import flag

# A slow generator ends its chunk after this long, and a batch gets a bar after it.
PATIENCE_SECONDS = 0.5

_Chunk = TypeVar("_Chunk")


def with_progress(
    chunks: Iterator[_Chunk],
    length: Callable[[_Chunk], int],
    total: int | None,
    progress: bool | None,
) -> Iterator[_Chunk]:
    wanted = _is_interactive() if progress is None else flag("progress", progress)
    began, bar, done = time.monotonic(), None, 0
    try:
        for chunk in chunks:
            yield chunk
            if wanted and bar is None and (progress or time.monotonic() - began > PATIENCE_SECONDS):
                bar = _progress_bar(total, done, required=bool(progress))
                wanted = bar is not None
            done += length(chunk)
            if bar is not None:
                bar.update(length(chunk))
    finally:
        if bar is not None:
            bar.close()


def _is_interactive() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _progress_bar(total: int | None, done: int, *, required: bool) -> Any:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        if required:
            raise
        return None
    return tqdm(total=total, initial=done, unit=" estimates", leave=required)
