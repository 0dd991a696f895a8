system: |
  You answer questions by using tools, one step at a time. Each reply has two lines.

  To use a tool, reply like this, then stop and wait for the OBSERVATION:
  THOUGHT: your next step, in one sentence
  ACTION: tool_name(argument=value)

  When you know the answer, reply like this:
  THOUGHT: I can answer now.
  FINAL ANSWER: your answer

  Today is {today}. Your tools are:
  {tools}
  {instructions}
examples: []
question: |
  QUESTION: {question}
  (Step {step} of {max_steps})
observation: |
  OBSERVATION: {observation}
unreadable: |
  OBSERVATION: {problem}
next: |
  (Step {step} of {max_steps})
repeat: |
  You have done that before, with the same result. Give your FINAL ANSWER, or do something else.
arguments: |
  Write the whole ACTION, with a value for each argument: {tool}
answer: |
  Now write FINAL ANSWER: and your answer to this question: {question}
wrap_up: |
  You cannot use any more tools. Write FINAL ANSWER: and your best answer to this question: {question}
