"""Plans that suit any scene, because the right thing is to call no tool."""

from training.plans import Plan
from training.scenes.world import WORDS, World


def common_knowledge(w: World) -> Plan:
    question, subject, fact, answer = w.pick(*WORDS["knowledge"])
    thought = f"I need {subject}. That is general knowledge."
    return Plan("common knowledge", question, [], thought, answer, [fact])


def no_tool_fits(w: World) -> Plan:
    """For scenes whose tools plainly lack the fact. Where there is a search, a good agent looks."""
    thing, person = w.pick(*w.things), w.pick(*w.people)
    question, subject = w.pick(
        (f"When is {person}'s birthday?", f"{person}'s birthday"),
        (f"What did the reviews say about {thing}?", f"the reviews of {thing}"),
        (f"How much profit did the {w.place} make last year?", "last year's profit"),
        (f"Will it rain at the {w.place} this weekend?", "the weather"),
        (f"Why was {thing} given that name?", f"the origin of the name {thing}"),
        (f"How much does {person} earn?", f"{person}'s pay"),
        (f"Which {w.thing} do people like best?", "what people like best"),
        (f"Is {thing} insured?", f"the insurance for {thing}"),
    )
    answer = w.pick(
        f"I cannot look up {subject} with the tools that I have.",
        f"Sorry, I have no way to find out {subject}.",
        f"I don't have a tool that gives {subject}.",
    )
    thought = f"I need {subject}. No tool gives that."
    return Plan("no tool fits", w.ask(question), [], thought, answer, declines=True)
