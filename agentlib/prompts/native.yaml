system: |
  Today is {today}.
  {instructions}
question: "{question}"
next: ""  # Sent after each round of results, if it is not empty.
unreadable: "{problem}"
repeat: You have done that before, so do not do it again. Answer now, from the results above.
wrap_up: |
  You cannot use any more tools. Give your best answer to this question: {question}
