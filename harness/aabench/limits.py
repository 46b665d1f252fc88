"""The stated limits. Input past one is refused at once, with the way forward."""

from aabench.errors import InputError

MAX_SEQUENCE_LENGTH = 100_000  # titin has about 35,000 residues
MAX_FEATURES = 200_000
MAX_MATRIX_VALUES = 500_000_000  # 4 GB of features
MAX_INPUT_BYTES = 2 * 2**30  # a data set read whole, after decompression
MAX_ALIGNED_RESIDUES = 4_000_000
MAX_ALIGNED_SEQUENCES = 12_000
QUICK_ALIGNED_RESIDUES = 1_000_000  # up to here, sets are aligned even if no protocol needs it
LONG_RUN_ROWS = 50_000_000  # fits times proteins; a longer run first says how many fits it takes
FIRST_BATCH_ROWS = 8  # enough to learn the width, and refuse a matrix that is too large


def check_width(width: int) -> None:
    if width > MAX_FEATURES:
        raise InputError(
            f"that makes {width:,} features, and the limit is {MAX_FEATURES:,}."
            " Use smaller settings or a reduced alphabet."
        )


def check_matrix(rows: int, width: int) -> None:
    check_width(width)
    if rows * width > MAX_MATRIX_VALUES:
        raise InputError(
            f"{rows:,} proteins by {width:,} features is past the limit of"
            f" {MAX_MATRIX_VALUES:,} values. Use a narrower encoder or fewer proteins;"
            " `aabench encode` streams any number to a file."
        )
