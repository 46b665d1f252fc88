import numpy as np
import pytest

from aabench.reproduction.claims import Printed
from aabench.reproduction.scoring import Measurement, status
from aabench.reproduction.working import checksum


@pytest.mark.parametrize(
    ("printed", "values", "row", "expected"),
    [
        ("57.14%", [144 / 252], 0, "exact"),
        ("0.1428", [36 / 252], 0, "exact"),  # truncated, not rounded
        ("0.1428", [0.1429], 0, "close"),  # one whole unit apart
        ("50%", [0.509], 0, "exact"),
        ("50.00%", [0.509], 0, "close"),
        ("50.00%", [0.515], 0, "close"),
        ("50.00%", [0.4849], 0, "differs"),
        ("92.3%", [25 / 26], 1 / 26, "close"),
        ("92.3%", [26 / 26], 1 / 26, "differs"),
        ("94.8%", [0.90, 0.95], 0, "close"),
        ("94.8%", [0.90, 0.94], 0, "differs"),
        ("96.7%", [119 / 123, 1.0], 0, "close"),  # the lowest seed, as the paper would print it
        ("123", [123], 0, "exact"),
        ("123", [124], 0, "differs"),
        ("-0.20", [-0.205], 0, "exact"),
    ],
)
def test_status(printed, values, row, expected):
    assert status(Printed(printed), Measurement(tuple(values), row)) == expected


def test_the_checksum_sees_an_edit_or_a_reordering_but_no_rounding_noise():
    X = np.random.default_rng(0).random((300, 20))
    edited = X.copy()
    edited[17, 3] += 1e-5
    for other in (edited, X[::-1], X[:, ::-1], X * 1.0001):
        assert abs(checksum(other) - checksum(X)) > 1e-9
    assert checksum(np.nextafter(X, 2)) == pytest.approx(checksum(X), abs=1e-13)
