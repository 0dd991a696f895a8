system: |
  You are a helpful assistant. Today is {today}.
  {instructions}
reason_first: |
  Your tools are:
  {tools}

  Question: {question}
  Say in one sentence what you will do first.
reason_update: Say in one sentence what you will do next.
act: Do that now. Call a tool, or answer the question if you can.
unreadable: "{problem}"
repeat: You have done that before, with the same result. Answer now, or do something else.
wrap_up: "You cannot use any more tools. Give your best answer to this question: {question}"
