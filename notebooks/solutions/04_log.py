from agentlib import Agent


class ToolLog(Agent):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.log = {}

    def on_before_tool_call(self, run_id, tool, args):
        self.log.setdefault(run_id, []).append(tool)
