"""A deadline for work that might never end, so that its test fails instead of hanging."""

import multiprocessing
import signal
import time

import pytest


def within_cpu_seconds(seconds, function, *args):
    """Returns `function(*args)` from a forked child, which the system ends at the deadline, even inside C code.

    It counts processor time, so a busy machine doesn't fail the test. Allow several times what the work needs.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work():
        for timer, number, limit in (
            (signal.ITIMER_PROF, signal.SIGPROF, seconds),
            (signal.ITIMER_REAL, signal.SIGALRM, 60 + 20 * seconds),  # for work that blocks, and uses no processor
        ):
            signal.signal(number, signal.SIG_DFL)
            signal.setitimer(timer, limit)
        sender.send(function(*args))

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    sender.close()
    with receiver:
        try:
            return receiver.recv()
        except EOFError:
            child.join()
            is_late = child.exitcode in (-signal.SIGPROF, -signal.SIGALRM)
            pytest.fail(f"Not done within {seconds:.1f} s of processor time." if is_late else "It raised: see stderr.")
        finally:
            child.join()


def in_linear_time(function, size):
    """Returns `function(size)`, which may take four times what a sixteenth of the size predicts, and a second more."""

    def seconds_for_a_sixteenth():
        start = time.process_time()
        function(size // 16)
        return time.process_time() - start

    return within_cpu_seconds(1 + 4 * 16 * within_cpu_seconds(20, seconds_for_a_sixteenth), function, size)
