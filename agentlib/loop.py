"""The agent loop: ask the model, run the calls in its reply, add the results, and go round again.

Two things are added to the loop that you wrote in lesson 02:

- The *style* words each request and reads each reply. See styles/base.py.
- The *journal* sends the requests and runs the tools, and writes each down as an event, so that a
  run can stop anywhere and go on later. See runtime/journal.py.

The loop has one more way out than you can see here. To pause for an approval, or to end a run that
has spent its budget, the journal raises Stop, which `Agent._run` catches.
"""

from agentlib.events import Stopped
from agentlib.runtime.endings import give_up
from agentlib.runtime.journal import Journal
from agentlib.styles import Style


def loop(style: Style, journal: Journal) -> Stopped:
    messages = list(journal.start.opening.messages)
    for step in range(1, journal.start.max_steps + 1):
        turn = style.take_turn(step, messages, journal)  # Add a prompt, ask, and read.
        messages.append(turn.message)
        if turn.answer is not None:
            return Stopped(step, "answered", turn.answer, output=turn.output)
        results = [style.run_call(call, journal) for call in turn.calls]  # Run.
        if turn.problem:  # A reply that cannot be read goes back as a result too.
            results.append(journal.reject(turn.problem))
        messages += style.report(results, journal.start)
        if journal.repeats.stuck:  # The same calls keep getting the same results.
            return give_up("stuck", style.wrap_up(messages, journal), journal.events)
    return give_up("max_steps", style.wrap_up(messages, journal), journal.events)
