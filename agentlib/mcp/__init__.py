"""The Model Context Protocol: use another program's tools, or offer yours. Read client.py first."""

from agentlib.mcp.client import Server, connect
from agentlib.mcp.connection import ServerError
from agentlib.mcp.files import read_servers
from agentlib.mcp.serving import serve

__all__ = ["Server", "ServerError", "connect", "read_servers", "serve"]
