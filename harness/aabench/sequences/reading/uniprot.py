"""UniProt's `Subcellular location [CC]` text, reduced to top-level locations."""

import re

MARK = "SUBCELLULAR LOCATION:"
# Their parts and kinds ("Mitochondrion inner membrane", "Early endosome") open a location too.
_ORGANELLE = re.compile(
    r"\b(cell membrane|cytoplasmic vesicle|endoplasmic reticulum|endosome|golgi apparatus|lysosome"
    r"|mitochondrion|nucleus|peroxisome|plastid|vacuole|virion)\b(?!-)",
    re.IGNORECASE,
)


def locations(text: str) -> list[str]:
    """Each comment is `[Molecule]: Location, part {evidence}; topology. Location. Note=...`."""
    found = []
    for comment in re.sub(r"\{[^{}]*\}", "", text).split(MARK):
        listed = comment.partition("Note=")[0].rpartition(":")[2]
        for location in listed.split("."):
            top = re.split(r"[,;(]", location)[0].strip()
            if organelle := _ORGANELLE.search(top):
                host = "host " * top.startswith("Host ")
                top = (host + organelle[1].lower()).capitalize().replace("golgi", "Golgi")
            found.append(top)
    return list(dict.fromkeys(filter(None, found)))
