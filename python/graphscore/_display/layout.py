"""Where a picture of a graph puts its nodes, and how large it is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_NODES = 1000


def inches(nodes: int) -> float:
    return float(np.clip(3 + np.sqrt(nodes), 5, 12))


def literal(text: object) -> str:
    """Matplotlib would read text between two dollar signs as a formula."""
    return str(text).replace("$", r"\$")


def layout(size: int, ends: NDArray[Any], lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """Positions whose distances follow those along the edges, by stress majorisation."""
    if size > MAX_NODES:
        raise ValueError(
            f"a graph of {size} nodes is past the {MAX_NODES} that can be laid out; "
            "pass positions=, or use diff_matrix"
        )
    if size < 2:
        return np.zeros((size, 2))
    distances = np.full((size, size), np.inf, np.float32)
    distances[ends[:, 0], ends[:, 1]] = distances[ends[:, 1], ends[:, 0]] = lengths
    np.fill_diagonal(distances, 0)
    for via in range(size):
        np.minimum(distances, distances[:, via, None] + distances[via], out=distances)
    joined = np.isfinite(distances)
    # Separate components keep a moderate distance from everything.
    wanted = np.where(joined, distances, 1 + 0.6 * distances[joined].max()).astype(np.float64)
    # Shortening long distances spreads the nodes more evenly over the page.
    wanted **= 0.7

    # Classical scaling gives the start, and a little noise parts the nodes that it stacks.
    squares = wanted**2
    values, vectors = np.linalg.eigh(
        squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares
    )
    start = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]) / 2)
    points = start @ [1, 1j] + np.random.default_rng(0).normal(0, 0.05, (size, 2)) @ [1, 1j]
    weights = 1 / (squares + np.eye(size)) - np.eye(size)
    solve = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / size)
    for _ in range(min(300, 40_000 // size)):
        pulls = weights * wanted / np.maximum(np.abs(points[:, None] - points), 1e-9)
        points = solve @ (pulls.sum(1) * points - pulls @ points)
    return np.column_stack([points.real, points.imag])


def make_room(points: NDArray[np.float64], boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fits the points into the unit square, and pushes apart their boxes of (width, height)."""
    if len(points) < 2:
        return points
    points = points.copy()
    points -= points.min(0)
    points /= np.maximum(points.max(0), 1e-9)
    needed = (boxes[:, None] + boxes) / 2
    for _ in range(200):
        gaps = (points[:, None] - points) / needed
        nearness = np.maximum(np.linalg.norm(gaps, 4, axis=2, keepdims=True), 1e-9)
        pushes = gaps / nearness * np.maximum(1 - nearness, 0) * needed
        np.clip(points + 0.3 * pushes.sum(1), 0, 1, out=points)
    return points


def passes_a_node(points: NDArray[np.float64], a: int, b: int) -> bool:
    """Whether a straight edge would run behind a third node, and seem to end there."""
    places = points @ [1, 1j]
    step = places[b] - places[a]
    along = (np.delete(places, [a, b]) - places[a]) / (step or 1)
    near = np.abs(along.imag * step) < 0.025 * np.ptp(points, axis=0).max()
    return bool((near & (along.real > 0) & (along.real < 1)).any())
