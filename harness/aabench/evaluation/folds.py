"""Dealing whole groups of rows into folds."""

from typing import Literal

import numpy as np

from aabench.contracts.protocol import Block
from aabench.errors import InputError


def deal(truth: np.ndarray, groups: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A fold number for each row: at most `count` folds of whole groups, balanced by label.

    Groups are dealt largest first, and otherwise in seeded order. Each goes to the fold that has
    least of its labels so far, and on a tie to the smallest fold.
    """
    _, member_of = np.unique(groups, return_inverse=True)
    sizes = np.bincount(member_of)
    if len(sizes) <= count:
        return member_of
    labels = np.zeros((len(sizes), truth.shape[1]), np.int64)
    np.add.at(labels, member_of, truth)
    shares = labels / np.maximum(labels.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    held, rows = np.zeros((count, truth.shape[1])), np.zeros(count, np.int64)
    fold_of = np.empty(len(sizes), np.int64)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold = np.lexsort((rows, (held @ shares[group]).round(12)))[0]
        fold_of[group] = fold
        held[fold] += shares[group]
        rows[fold] += sizes[group]
    return fold_of[member_of]


def members(numbers: np.ndarray) -> list[np.ndarray]:
    """The rows that have each number, in ascending order of number."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def k_fold(truth: np.ndarray, groups: np.ndarray, count: int, seed: int) -> list[Block]:
    """Blocks of one fold each."""
    fold_of = _deal_outer(truth, groups, count, seed)
    return [Block(np.flatnonzero(fold_of != fold_of[rows[0]]), [rows]) for rows in members(fold_of)]


def leave_group_out(
    truth: np.ndarray, groups: np.ndarray, blocks: int | Literal["all"], seed: int
) -> list[Block]:
    """One fold for each group, with the costly fits shared within `blocks` blocks."""
    return [
        Block(block.train, [block.test[rows] for rows in members(groups[block.test])])
        for block in k_fold(truth, groups, len(groups) if blocks == "all" else blocks, seed)
    ]


def _deal_outer(truth: np.ndarray, groups: np.ndarray, count: int, seed: int) -> np.ndarray:
    if len(np.unique(groups)) < 2:
        raise InputError("all proteins are identical or in one family, so none can be held out")
    return deal(truth, groups, count, seed)
