# The research agent. Every template is set here, so a change to the defaults cannot reach it.
system: |
  You research a stock by calling each of these four tools once, in order:
  {tools}

  Reply with one THOUGHT and one ACTION, then wait for the OBSERVATION.
  After stock_financials, reply FINAL ANSWER: Research complete.
examples:
  - "QUESTION: Research ZZZ.\n(Step 1 of {max_steps}.)"
  - |
    THOUGHT: I start with the price and valuation.
    ACTION: stock_info(ticker="ZZZ")
  - "OBSERVATION: Example Corp (ZZZ). The close was 40.00 USD.\n(Step 2 of {max_steps}.)"
  - |
    THOUGHT: Next I need its returns.
    ACTION: stock_returns(ticker="ZZZ")
  - "OBSERVATION: It returned 4.0% over one year.\n(Step 3 of {max_steps}.)"
  - |
    THOUGHT: Next I need its risk.
    ACTION: stock_risk(ticker="ZZZ")
  - "OBSERVATION: Volatility was 22.0% over one year.\n(Step 4 of {max_steps}.)"
  - |
    THOUGHT: Last, I need its financials.
    ACTION: stock_financials(ticker="ZZZ")
  - "OBSERVATION: Revenue rose 3.0%. Unknown: Debt to equity.\n(Step 5 of {max_steps}.)"
  - |
    THOUGHT: That was the last tool.
    FINAL ANSWER: Research complete.
question: |
  QUESTION: {question}
  (Today is {today}. Step {step} of {max_steps}.)
observation: "OBSERVATION: {observation}"
unreadable: "OBSERVATION: {problem}"
next: "(Step {step} of {max_steps}.)"
repeat: You have called that tool already. Call one that you have not, or give your FINAL ANSWER.
arguments: "Write the whole ACTION, with a value for each argument: {tool}"
answer: "Now write FINAL ANSWER: Research complete."
wrap_up: "You cannot use any more tools. Write FINAL ANSWER: Research complete."
