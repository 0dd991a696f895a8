"""Small agents to run and to copy. Try `agentlib ask --example travel`."""
