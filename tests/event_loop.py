"""Run a coroutine from a test."""

import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_coroutine(coroutine):
    """In another thread, since the browser tests may have a loop running in this one."""
    with ThreadPoolExecutor() as other:
        return other.submit(asyncio.run, coroutine).result()
