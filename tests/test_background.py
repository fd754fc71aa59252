"""The process that does long work at low priority."""

import os

from ruleengine.background import Background


class _DescribeInput:
    """A job that tells what standard input is. It pickles without this module."""

    def __reduce__(self):
        return eval, ("lambda tell: tell(__import__('os').fstat(0))",)


def test_standard_input_is_not_the_pipe_that_a_thread_waits_on():
    """Or importing NumPy would hang on Windows."""
    (status,) = Background(_DescribeInput()).results()
    assert status.st_mode == os.stat(os.devnull).st_mode
