"""The agent that chooses the evidence for a question, and the report that holds its answer."""
