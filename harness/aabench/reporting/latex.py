"""Tables as LaTeX floats, which need the packages booktabs and graphicx."""

import re
import unicodedata

from aabench.reporting.tables import Table, printable

ROWS_A_PAGE = 40

_SYMBOLS = (
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {symbol: f"{{{symbol}}}" for symbol in "[]*"}  # after a line break they would be options
    | {symbol: symbol for symbol in "ßæÆøØłŁ°±×µ–—‘’“”…"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "−": "$-$",
        "λ": r"$\lambda$",  # Unicode spells its name "lamda"
    }
    | {
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    }
    | {letter: f"$\\{unicodedata.name(letter).split()[-1].title()}$" for letter in "ΓΔΘΞΠΣΦΨΩ"}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)


def escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", printable(text))))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)  # no ligatures


def _character(character: str) -> str:
    """One that pdfLaTeX has no glyph for, and would stop at, shows as its code point."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"(U+{ord(character):04X})"


def to_latex(table: Table) -> str:
    """A long table continues in further floats, and a wide one shrinks to the line."""
    starts = range(0, max(len(table.rows), 1), ROWS_A_PAGE)
    return "\n".join(_float(table, start, start == starts[-1]) for start in starts)


def _float(table: Table, start: int, last: bool) -> str:
    rows = [
        [
            re.sub(r"(?<![\w.])-(?=\d)", "−", cell) if column in table.numeric else cell
            for column, cell in enumerate(row)
        ]
        for row in table.rows[start : start + ROWS_A_PAGE]
    ]
    paragraphs = (rf"{escape(note)}\par" for note in table.notes)
    notes = [r"\par\smallskip{\footnotesize\raggedright", *paragraphs, "}"]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small\setlength{\tabcolsep}{3pt}",
        rf"\caption{{{escape(table.title)}{' (continued)' if start else ''}}}",
        r"\smallskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(side[0] for side in table.alignments)}}}",
        r"\toprule",
        _row(table.header),
        r"\midrule",
        *map(_row, rows),
        r"\bottomrule",
        r"\end{tabular}}",
        *(notes if last and table.notes else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: list[str]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"
