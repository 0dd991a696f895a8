"""agentlib"""
