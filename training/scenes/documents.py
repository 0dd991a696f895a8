"""Documents: search before answering, search again in other words, and say when it is not there."""

from agentlib.course.evaluation.matching import mentions
from agentlib.documents import Documents
from training.plans import Plan, Scene, Step, new_tool, step
from training.scenes.general import common_knowledge
from training.scenes.world import WORDS, World, find


def documents(w: World) -> Scene:
    *rules, left_out = w.random.sample(WORDS["rules"], 6)
    figures = w.random.sample(range(12, 19), len(rules))
    duty, job = w.pick(("Complaints", "steward"), ("Press enquiries", "secretary"))
    texts = {rule[0]: rule[1].format(n=n) for rule, n in zip(rules, figures, strict=True)}
    texts |= {duty: f"{duty} go to the {job}.", "Team": f"Our {job} is {w.people[0]}."}
    pages = {f"{title.lower().replace(' ', '-')}.md": text for title, text in texts.items()}
    index, must_open = Documents(pages), w.pick(True, False, False)

    def ranked(query: str) -> list[str]:
        return [index.source(id) for id in index.search(query, k=2, by="keywords").passages]

    def passages(query: str) -> str:
        return "\n".join(f"[{name}] {pages[name]}" for name in ranked(query)) or "No results."

    def read(name: str) -> str:
        return str(find(pages, name, "page"))

    searcher = new_tool(
        w.pick("search", "search_docs", "search_rules", "find_pages"),
        f"Search the {w.place}'s rules." + " It gives only the names of pages." * must_open,
        ranked if must_open else passages, w.pick("query", "terms"),
    )  # fmt: skip
    reader = new_tool(w.pick("read_page", "get_page"), "Read a page.", read, w.pick("page", "name"))

    def searching(thought: str, query: str, fact: str | int) -> list[Step]:
        """A search, and then a look at the page with the fact, if the search only names it."""
        steps = [step(thought, searcher, query)]
        found = [name for name in ranked(query) if mentions(pages[name], fact)]
        if must_open and found:
            steps.append(step("That is only a name. I must read the page.", reader, found[0]))
        return steps

    start = w.pick("The rules should say, so I search them.", "I must look this up, not guess.")
    again = w.pick(
        "That does not answer it. I try the formal words.", "Not there. Other words may work."
    )
    plans = []
    for (title, _, question, first_words, own_words), n in zip(rules, figures, strict=True):
        query = w.pick(first_words, first_words, own_words)
        steps, kind = searching(start, query, n), "search"
        if not mentions(passages(query), n):
            steps, kind = steps + searching(again, own_words, n), "search again"
        answer = w.pick("{}", "The rules say: {}", "Here is the rule. {}").format(texts[title])
        plans.append(Plan(kind, w.ask(question), steps, f"The page gives {n}.", answer, [n]))

    person = w.people[0]
    steps = searching(start, duty.lower(), job)
    steps += searching(f"The {job} is a role, not yet a person.", job, person)
    question = w.ask(f"Which person deals with {duty.lower()}?", f"{duty}: who exactly gets those?")
    answer = f"{duty} go to {person}, the {job}."
    plans.append(
        Plan("search again", question, steps, f"{person} is the person.", answer, [person])
    )

    title, _, question, first_words, own_words = left_out
    steps = [step(start, searcher, first_words), step(again, searcher, own_words)]
    answer = w.pick("I could not find that in the rules.", f"I found no rule on {title.lower()}.")
    plans.append(
        Plan("not found", question, steps, "Two searches found nothing on it.", answer, [], True)
    )
    return Scene([searcher, reader] if must_open else [searcher], [*plans, common_knowledge(w)])
