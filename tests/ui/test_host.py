"""Each workaround still has its effect, and its cause. See tests/browser/test_reliance.py too."""

import asyncio
import gc
import subprocess
import sys

import pytest
from starlette.responses import FileResponse
from streamlit import config

from regviz.ui import host
from tests.event_loop import run_coroutine


def in_a_new_process(expression):
    """The value after the app has tuned the process, which cannot be undone."""
    code = f"import gc, threadpoolctl, regviz.ui.shell as s; s.host.tune(); print({expression})"
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def test_every_blas_that_the_app_has_loaded_is_held_to_one_thread():
    pools = "{pool['num_threads'] for pool in threadpoolctl.threadpool_info()}"
    assert in_a_new_process(pools) == "{1}"


def test_a_collection_no_longer_walks_the_modules():
    assert in_a_new_process("len(gc.get_objects()) < gc.get_freeze_count() / 100") == "True"


def test_streamlit_still_collects_after_each_run_unless_told_not_to():
    assert config._config_options_template["runner.postScriptGC"].default_val is True


@pytest.mark.parametrize(("tuned", "chunks"), [(False, 7), (True, 1)])
def test_starlette_sends_a_script_in_one_chunk(tuned, chunks, tmp_path, monkeypatch):
    (path := tmp_path / "script.js").write_bytes(bytes(400_000))
    monkeypatch.setattr(FileResponse, "__call__", host.STARLETTES_OWN)
    monkeypatch.setattr(host, "GLIBC", False)
    monkeypatch.setattr(host, "threadpool_limits", lambda limit: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    if tuned:
        host.tune.__wrapped__()
    sent = []

    async def send(message):
        sent.append(message)

    request = {"type": "http", "method": "GET", "headers": [], "asgi": {"spec_version": "2.4"}}
    response = FileResponse(path, stat_result=path.stat())
    run_coroutine(response(request, asyncio.Event().wait, send))
    assert sum(bool(message.get("body")) for message in sent) == chunks
    assert b"".join(message.get("body", b"") for message in sent) == path.read_bytes()
    assert (b"content-length", b"400000") in sent[0]["headers"]
