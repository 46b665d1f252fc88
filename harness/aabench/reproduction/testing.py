"""The check of pins as pytest tests, for any project's claims."""

from collections.abc import Callable

from aabench.errors import InputError
from aabench.plugin_files import PluginFiles
from aabench.registry import Registry
from aabench.reproduction.claims import Papers
from aabench.reproduction.pins import Subject, check, subjects_of


def claim_tests(
    papers: Papers = None, *, plugins: PluginFiles = (), need_data: bool = False
) -> Callable[..., None]:
    """One test for each method on each data set: `test_claims = claim_tests("claims.toml")`.

    A test whose data set can't be had is skipped, or with `need_data`, fails.
    """
    import pytest

    subjects = subjects_of(papers, Registry(plugins))
    if not subjects:
        raise InputError("there are no claims to check")

    @pytest.mark.parametrize(
        "subject", subjects, ids=[f"{s.file.name}-{s.dataset}-{s.method}" for s in subjects]
    )
    def test_claim(subject: Subject) -> None:
        rows = check([subject], Registry(plugins), plugins, jobs=1)
        if wrong := [str(row) for row in rows if row.wrong]:
            pytest.fail("\n".join(wrong), pytrace=False)
        if rows[0].status == "not run":
            (pytest.fail if need_data else pytest.skip)(rows[0].note)

    return test_claim
