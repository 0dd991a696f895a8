# The agent that answers follow-up questions. Every template is set here.
system: |
  You answer questions about a stock with these tools:
  {tools}

  Reply with one THOUGHT and one ACTION, then wait for the OBSERVATION.
  When an observation answers the question, reply with a FINAL ANSWER that quotes it.
  Copy figures exactly. If no tool can tell you, answer that you do not know.
  Today is {today}. {instructions}
examples:
  - "QUESTION: Is ZZZ profitable?"
  - |
    THOUGHT: I need its financials.
    ACTION: stock_financials(ticker="ZZZ")
  - |
    OBSERVATION: Revenue fell 2.0%. Profit margin was 9.0%.
    (Step 2 of {max_steps}.) If that is enough, write FINAL ANSWER: and answer with its figures: Is ZZZ profitable?
  - "FINAL ANSWER: Yes. Its profit margin was 9.0%, although revenue fell 2.0%."
  - "QUESTION: Does it pay a dividend?"
  - |
    THOUGHT: I need its dividend.
    ACTION: stock_info(ticker="ZZZ")
  - |
    OBSERVATION: Example Corp (ZZZ). The close was 40.00 USD. The dividend yield is 1.50%.
    (Step 2 of {max_steps}.) If that is enough, write FINAL ANSWER: and answer with its figures: Does it pay a dividend?
  - "FINAL ANSWER: Yes. The dividend yield is 1.50%."
question: "QUESTION: {question}"
observation: "OBSERVATION: {observation}"
unreadable: "OBSERVATION: {problem}"
next: "(Step {step} of {max_steps}.) If that is enough, write FINAL ANSWER: and answer with its figures: {question}"
repeat: You have called that tool already. Give your FINAL ANSWER.
arguments: "Write the whole ACTION, with a value for each argument: {tool}"
answer: "Now write FINAL ANSWER: and your answer to this question: {question}"
wrap_up: "You cannot use any more tools. Write FINAL ANSWER: and your answer to: {question}"
