# The travel example's agent. docs/debugging.md lists every setting.
tools: travel.py
style: two-phase
max_steps: 5
# The date is part of the prompt, so recorded replies need it fixed. Remove it to use the real one.
today: 2026-10-01
