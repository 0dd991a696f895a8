"""Record a live model's replies for the tests: `python record.py local`."""

import sys

import my_agent

from agentlib import get_model
from agentlib.course.project import record

name = sys.argv[1] if len(sys.argv) > 1 else "local"
print(record(my_agent, get_model(name)))
