system: |
  You are a helpful assistant. Today is {today}.
  {instructions}
question: "{question}"
unreadable: "{problem}"
next: ""
repeat: You have done that before, with the same result. Answer now, or do something else.
wrap_up: "You cannot use any more tools. Give your best answer to this question: {question}"
