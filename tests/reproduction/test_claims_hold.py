import os

import aabench

test_claim = aabench.claim_tests(need_data=bool(os.environ.get("AABENCH_TESTS_NEED_ALL")))
