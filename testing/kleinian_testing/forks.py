"""Runs a function in the child of a fork."""

import multiprocessing

import kleinian


def in_child(function):
    """Forks now. Returns a call that lets the child run, and gives its result or error message."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def child():
        theirs.recv()
        try:
            theirs.send(function())
        except kleinian.Error as error:
            theirs.send(str(error))

    process = context.Process(target=child, daemon=True)
    process.start()
    theirs.close()

    def finish():
        ours.send("go")
        try:
            assert ours.poll(60), "the child hangs"
            return ours.recv()
        finally:
            process.kill()
            process.join()

    return finish
