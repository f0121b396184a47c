"""The deadline that the linear-time tests rely on."""

import re

import pytest

from support.deadline import in_linear_time, within_cpu_seconds


def test_work_that_ends_gives_its_result():
    assert within_cpu_seconds(5, str.upper, "a" * 200_000) == "A" * 200_000


@pytest.mark.parametrize("endless", [lambda: re.match(r"(a+)+b", "a" * 99), lambda: sum(range(10**15))])
def test_work_that_never_leaves_c_code_fails_its_test(endless):
    with pytest.raises(pytest.fail.Exception, match="Not done within"):
        within_cpu_seconds(0.1, endless)


def test_work_that_raises_fails_its_test():
    with pytest.raises(pytest.fail.Exception, match="raised"):
        within_cpu_seconds(5, int, "x")


def test_a_quadratic_pattern_is_told_from_a_linear_one():
    assert in_linear_time(lambda size: len(re.findall(r"a", "a" * size)), 80_000) == 80_000
    with pytest.raises(pytest.fail.Exception, match="Not done within"):
        in_linear_time(lambda size: re.findall(r"a+b", "a" * size), 80_000)
