"""The encoders, by name."""

from aabench import Plugin, hookimpl


def _offer(target: str, summary: str, *tags: str) -> Plugin:
    return Plugin(f"{__name__}.{target}", summary, tags)


@hookimpl
def aabench_encoders() -> dict[str, Plugin]:
    return {
        "aac": _offer("aac:AAC", "Amino-acid composition", "default", "reference"),
        "dipeptide": _offer("dipeptide:Dipeptide", "Dipeptide composition", "default"),
        "pseaac": _offer("pseaac:PseAAC", "Chou's pseudo amino-acid composition", "default"),
        "i-pseaac": _offer(
            "i_pseaac:IPseAAC", "PseAAC of a residue with all later ones", "default"
        ),
        "pseaac2": _offer("pseaac2:PseAAC2", "PseAAC of property strengths", "default"),
        "r-aac": _offer("repeated:RAAC", "Composition of repeated windows", "default"),
        "r-dipeptide": _offer("repeated:RDipeptide", "Dipeptides of repeated windows", "default"),
        "sparse-aac": _offer("sparse_aac:SparseAAC", "Pooled sparse codes of windows", "default"),
        "signals": _offer("signals.encoder:Signals", "Sorting signals, membrane helices, profiles"),
        "esm2": _offer("esm2:ESM2", "Pooled states of the ESM-2 language model (extra: esm)"),
        "recommended": Plugin(
            "signals+dde", "The recipe without a download; use with -c recommended", ("recipe",)
        ),
        "recommended-esm": Plugin(
            "esm2:pools=mean,nterm,cls+signals",
            "The recipe with ESM-2; use with -c recommended",
            ("recipe",),
        ),
        "repeated": _offer("repeated:Repeated", "Any encoder on repeated windows", "wrapper"),
        "nterm": _offer("regions:NTerminus", "Any encoder on the N-terminus", "wrapper"),
        "cterm": _offer("regions:CTerminus", "Any encoder on the C-terminus", "wrapper"),
        "segments": _offer("regions:Segments", "Any encoder on equal segments", "wrapper"),
        "precomputed": _offer("precomputed:Precomputed", "Features from a file, by id", "file"),
    }
