"""JupyterHub for a class on one Linux server. docs/teaching.md has the steps.

Learners log in with Unix accounts, and the operating system keeps their work apart.
"""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821 - JupyterHub provides it
BIN = Path(sys.executable).parent

# Passwords must not cross a network in the clear, so only a certificate opens the hub to one.
if certificate := os.environ.get("HUB_CERTIFICATE"):
    c.JupyterHub.bind_url = "https://:443"
    c.JupyterHub.ssl_cert = certificate
    c.JupyterHub.ssl_key = os.environ["HUB_CERTIFICATE_KEY"]
else:
    c.JupyterHub.bind_url = "http://127.0.0.1:8000"

c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {os.environ.get("HUB_GROUP", "learners")}
c.Authenticator.allow_existing_users = False  # So that leaving the group ends the right to log in.

# It runs as the learner. `init` adds what is missing, and never changes their work.
START = """
umask 077 && chmod 700 "$HOME" || exit
agentlib init --student "$HOME/lessons"
exec jupyterhub-singleuser "$@"
"""
c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = ["/bin/sh", "-c", START, "start"]
c.Spawner.notebook_dir = "~/lessons"
c.Spawner.default_url = "/lab/tree/00_start_here.ipynb"
c.Spawner.args = [
    # Otherwise any account on the server can listen to a kernel's outputs on its port.
    "--MappingKernelManager.transport_encryption=required",
    # Every lesson that is left open holds a kernel, and kernels are most of the memory.
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--LabApp.extension_manager=readonly",
]
# None of the hub's own settings or keys reach a learner, who starts on the recordings.
c.Spawner.env_keep = ["LANG", "LC_ALL"]
c.Spawner.environment = {"PATH": f"{BIN}:/usr/local/bin:/usr/bin:/bin", "OMP_NUM_THREADS": "1"}
c.Spawner.start_timeout = c.Spawner.http_timeout = 300  # A whole class logs in at once.

c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", "--timeout=7200"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
        "services": ["idle-culler"],
    }
]
