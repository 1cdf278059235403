"""The equation's terms on several ranks, which core/equation/ranks_test.cpp compares with one."""

import os
import subprocess


def test_the_terms_on_six_ranks_equal_those_on_one(solve):
    program = solve.program.with_name("larmor-ranks-tests")
    done = subprocess.run(
        [*solve.on(6).launcher, program, "--gtest_color=no"],
        env=os.environ | {"LARMOR_TEST_BACKEND": solve.backend},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("[  PASSED  ] 1 test") == 6
