"""The metrics, by name. Each takes `weights`, a matrix of resamples by proteins."""

from aabench import Plugin, hookimpl


def _offer(target: str, summary: str, *tags: str) -> Plugin:
    return Plugin(f"{__name__}.{target}", summary, tags)


@hookimpl
def aabench_metrics() -> dict[str, Plugin]:
    return {
        "accuracy": _offer("proteins:ACCURACY", "Share of proteins right", "headline"),
        "absolute_true": _offer("proteins:ABSOLUTE_TRUE", "Share of label sets right", "headline"),
        "balanced_accuracy": _offer("confusion:BALANCED_ACCURACY", "Mean sensitivity"),
        "macro_f1": _offer("confusion:MACRO_F1", "Mean F1 of the classes", "default"),
        "micro_f1": _offer("confusion:MICRO_F1", "F1 of all decisions"),
        "mcc": _offer("confusion:MCC", "Overall Matthews correlation", "default"),
        "sensitivity": _offer("confusion:SENSITIVITY", "Per class: TP / (TP + FN)"),
        "specificity": _offer("confusion:SPECIFICITY", "Per class: TN / (TN + FP)"),
        "precision": _offer("confusion:PRECISION", "Per class: TP / (TP + FP)"),
        "class_mcc": _offer("confusion:CLASS_MCC", "Per class: Matthews correlation"),
        "auroc": _offer("curves:AUROC", "Mean area under the classes' ROC curves"),
        "auprc": _offer("curves:AUPRC", "Mean area under the precision-recall curves"),
        "hamming_loss": _offer("proteins:HAMMING_LOSS", "Share of label decisions wrong"),
        "ranking_loss": _offer("proteins:RANKING_LOSS", "Share of label pairs out of order"),
        "one_error": _offer("proteins:ONE_ERROR", "How often the top label is false"),
        "coverage": _offer("proteins:COVERAGE", "Depth of the worst true label, from 0 to 1"),
        "average_precision": _offer("proteins:AVERAGE_PRECISION", "Precision at each true label"),
    }
