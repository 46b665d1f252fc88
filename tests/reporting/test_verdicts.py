import pytest


@pytest.mark.parametrize(
    ("right", "outcome"), [(60, "better"), (2, "worse"), (34, "not distinguishable")]
)
def test_the_best_classifier_meets_the_best_builtin(trial, results_of, right, outcome):
    rights = {"aac / svm": 10, "pair / knn": 30, "mine / svm": 0, "mine / knn": right}
    results = results_of(trial(rights), arguments={"toy": ["--plugin", "my file.py"]})
    (verdict,) = results.verdicts
    assert (verdict.outcome, verdict.classifier, verdict.rival) == (outcome, "knn", "pair / knn")
    assert verdict.difference == pytest.approx((right - 30) / 60)
    undecided = outcome == "not distinguishable"
    assert verdict.command == "aabench run -d big --plugin 'my file.py'" * undecided
    assert (f"about {100 * verdict.detectable:.1f} points" in str(verdict)) == undecided
    for shown in (results.render(), results.render("markdown"), results._repr_html_()):
        assert f"mine on toy: {outcome}" in shown
    for format in ("csv", "json", "latex"):
        assert "Verdict" not in results.render(format)


def test_only_the_ranking_protocol_counts(trial, results_of):
    lenient = trial({"aac / svm": 10, "mine / svm": 60}, protocol="jackknife", ranks=False)
    results = results_of(trial({"aac / svm": 50, "mine / svm": 5}), lenient)
    assert [verdict.outcome for verdict in results.verdicts] == ["worse"]


def test_no_command_where_it_would_not_help(trial, results_of):
    rights = {"aac / svm": 30, "mine / svm": 31}
    tied_to_its_data = trial(rights)
    tied_to_its_data.entries[1].caveat = "not checked for leakage"
    for trials in (
        [trial(rights), trial(rights, "big")],
        [trial(rights, size=2400)],
        [tied_to_its_data],
    ):
        assert {verdict.command for verdict in results_of(*trials).verdicts} == {""}
    assert "not checked for leakage" in str(results_of(tied_to_its_data).verdicts[0])


def test_equal_predictions_claim_no_power(trial, results_of):
    (verdict,) = results_of(trial({"aac / svm": 30, "mine / svm": 30})).verdicts
    assert "equally many proteins right" in verdict.evidence


def test_builtins_get_no_verdict(trial, results_of):
    assert results_of(trial({"aac / svm": 30, "pair / svm": 60})).verdicts == []
