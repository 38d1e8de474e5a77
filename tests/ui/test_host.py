"""Each workaround still has its effect, and its cause. See tests/browser/test_reliance.py too."""

import subprocess
import sys

from streamlit import config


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
