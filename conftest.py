"""Tests and notebooks run on recordings, in a scratch home, whatever `.env` says."""

import os
import tempfile

BLANK = """OPENAI_API_KEY ANTHROPIC_API_KEY OPENAI_BASE_URL ANTHROPIC_BASE_URL OLLAMA_HOST
    GEMINI_API_KEY GEMINI_BASE_URL ANTHROPIC_WORKSPACE_ID
    AGENTLIB_BASE_URL AGENTLIB_API_KEY AGENTLIB_MAX_TOKENS AGENTLIB_TIMEOUT
    AGENTLIB_RECORD_MODEL AGENTLIB_RECORD_INTO AGENTLIB_LOCAL_CONTEXT AGENTLIB_LOCAL_IDLE
    AGENTLIB_LOCAL_ADAPTER AGENTLIB_SEC_IDENTITY"""

collect_ignore_glob = ["notebooks/*/*"]  # Such as a learner's project from lesson 08.


def pytest_configure(config):
    home = tempfile.TemporaryDirectory(prefix="agentlib-", ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    # A variable that is set, even to nothing, outranks `.env`. Kernels inherit them all.
    os.environ.update(dict.fromkeys(BLANK.split(), ""))
    os.environ.update(AGENTLIB_MODEL="replay", AGENTLIB_HOME=home.name, AGENTLIB_PROJECTS=home.name)
