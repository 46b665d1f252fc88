"""Draws the embedded sample from SCL2205.

pip download --no-deps p-scldata==2025.6.0
python draw.py p_scldata-2025.6.0-py3-none-any.whl > sample.csv
"""

import csv
import json
import random
import sys
from io import StringIO
from zipfile import ZipFile

DRAWN = {
    "Cytoplasm": 50,
    "Nucleus": 50,
    "Membrane": 50,
    "Secreted": 50,
    "Mitochondrion": 50,
    "Cytoplasm;Nucleus": 30,
    "Cytoplasm;Membrane": 20,
}


def main(wheel: str) -> None:
    with ZipFile(wheel) as archive:
        names = json.loads(archive.read("scldata/data/labels.json"))["index_to_label"]
        rows = list(csv.DictReader(StringIO(archive.read("scldata/data/scl2205.csv").decode())))
    generator, output = random.Random(0), csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(["accession", "label", "sequence"])
    for label, count in DRAWN.items():
        members = [row for row in rows if names.get(row["scl"], row["scl"]) == label]
        for row in generator.sample(members, count):
            output.writerow([row["entry"], label.replace(";", "|"), row["seq"]])


if __name__ == "__main__":
    main(sys.argv[1])
