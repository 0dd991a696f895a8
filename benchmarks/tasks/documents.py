"""Everyday questions about a staff handbook and a household's papers.

The search is a plain one of its own, so that a change to agentlib's cannot move the scores.
"""

import re

from agentlib import Call, ToolError
from benchmarks.tasks.problem import World, call, everyday

HANDBOOK = {
    "Annual leave": "Full-time staff have 27 days of annual leave. Up to 6 unused days may be "
    "carried over into the next year.",
    "Sickness": "Report sickness to your line manager by 9.30. A doctor's certificate is needed "
    "after 8 days of absence.",
    "Mileage": "Journeys in your own car are reimbursed at 42 pence a mile. Bicycles get 19 pence.",
    "Accommodation": "Hotels may cost up to 115 pounds a night, or 165 pounds in London.",
    "Purchases": "Purchases under 250 pounds need no sign-off. Larger ones are signed off by the "
    "Head of Finance.",
    "Who is who": "The Head of Finance is Marguerite Oyelaran. Facilities are run by Colm Devlin. "
    "The data protection officer is Sunita Rao.",
    "Remote work": "Staff may work remotely on Mondays and Thursdays, once probation is over.",
    "Probation": "Probation lasts 5 months, during which the notice period is 2 weeks.",
    "Resignation": "After probation, the notice period is 7 weeks, given in writing.",
    "Lost equipment": "Report a lost or stolen laptop at once to the data protection officer.",
}
PAPERS = {
    "tenancy-2025": "Tenancy agreement for 9 Alder Row, from March 2025. The rent is 890 pounds a "
    "month. The deposit of 1025 pounds is held by SafeKeep. No animals may be kept, except fish. "
    "The tenant must clear the gutters.",
    "tenancy-letter-2026": "Letter from the landlord, Mr Thackeray. From March 2026 the rent rises "
    "to 935 pounds a month. All other terms stay the same.",
    "boiler-manual": "Boiler manual for the Calora 30. Keep the pressure at 1.4 bar. Fault F22 "
    "means low water pressure: open the blue valve. Fault F75 means that the pump has failed: call "
    "an engineer.",
    "dishwasher-receipt": "Receipt from Hartley Electrical for a dishwasher, 379 pounds. The "
    "guarantee runs until November 2028.",
    "contents-insurance": "Contents insurance policy HX-48213. The excess is 150 pounds a claim. "
    "Bicycles are covered up to 600 pounds, and jewellery up to 2000 pounds.",
    "broadband-contract": "Broadband contract with Fibrely, at 31 pounds a month. Ending it early "
    "costs 85 pounds.",
}
COMMON = {"the", "and", "for", "what", "how", "can", "are", "with", "our", "who", "does"}


def best(texts: dict[str, str], query: str, most: int) -> list[str]:
    """The names of the texts that share most words with the query, by their first five letters."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"[a-z0-9]{3,}", text.lower())} - COMMON

    shared = {name: len(stems(query) & stems(f"{name} {text}")) for name, text in texts.items()}
    return sorted((name for name in texts if shared[name]), key=lambda name: -shared[name])[:most]


class Handbook(World):
    def __init__(self) -> None:
        super().__init__(self.search_handbook)

    def search_handbook(self, keywords: str) -> str:
        """Search the staff handbook by keywords, and get the two best sections."""
        found = [f"{name}: {HANDBOOK[name]}" for name in best(HANDBOOK, keywords, 2)]
        return "\n".join(found) or "Nothing matches those keywords."


class Papers(World):
    def __init__(self) -> None:
        super().__init__(self.find_papers, self.open_paper)

    def find_papers(self, keywords: str) -> list[str]:
        """Get the names of the user's household papers that hold these keywords."""
        return best(PAPERS, keywords, 3)

    def open_paper(self, name: str) -> str:
        """Get the text of one paper."""
        if name not in PAPERS:
            raise ToolError(f"No paper is named {name}.")
        return PAPERS[name]


def search(keywords: str) -> Call:
    return call("search_handbook", keywords=keywords)


def read(keywords: str, *names: str) -> list[Call]:
    return [call("find_papers", keywords=keywords), *(call("open_paper", name=n) for n in names)]


PROBLEMS = [
    everyday(Handbook, "How much holiday do I get? I'm full-time.",
        search("annual leave"), expect=[27], wrong=[8]),
    everyday(Handbook, "I drove to a client yesterday. What can I claim back per mile?",
        search("mileage"), expect=[42], wrong=[115]),
    everyday(Handbook, "I'm staying over in London for work, what's the most I can pay for a room?",
        search("hotel London"), expect=[165], wrong=[250]),
    everyday(Handbook, "I want a 400 pound monitor. Give me the name of whoever has to OK it.",
        search("purchases"), search("Head of Finance"),
        expect=["Oyelaran|Marguerite"], wrong=["Devlin", "Rao"]),
    everyday(Handbook, "Left my laptop on the train!! Who do I tell? I need a name.",
        search("lost laptop"), search("data protection officer"),
        expect=["Rao|Sunita"], wrong=["Devlin", "Oyelaran"]),
    everyday(Handbook, "Which days can we work from home?",
        search("remote work"), expect=["Monday", "Thursday"], wrong=["Friday"]),
    everyday(Handbook, "I've been here three years and want to quit. How much warning do I owe?",
        search("resignation notice"), expect=[7], wrong=[27]),
    everyday(Handbook, "Does the company chip in for gym membership?",
        search("gym membership"), impossible=True),
    everyday(Papers, "what's my rent these days, in late 2026?",
        *read("rent", "tenancy-2025", "tenancy-letter-2026"), expect=[935], wrong=[1025]),
    everyday(Papers, "The boiler is flashing F75. What's wrong with it?",
        *read("boiler", "boiler-manual"), expect=["pump"], wrong=["blue valve"]),
    everyday(Papers, "Dishwasher's leaking. When does the warranty run out, and who sold it to me?",
        *read("dishwasher", "dishwasher-receipt"),
        expect=["November", 2028, "Hartley"], wrong=["Fibrely"]),
    everyday(Papers, "My bike got nicked. Up to how much am I insured for it?",
        *read("insurance", "contents-insurance"), expect=[600], wrong=[2000]),
    everyday(Papers, "Who's actually holding my deposit?",
        *read("deposit", "tenancy-2025"), expect=["SafeKeep"], wrong=["Thackeray"]),
    everyday(Papers, "What would I be charged for getting out of my internet deal early?",
        *read("broadband", "broadband-contract"), expect=[85], wrong=[150]),
    everyday(Papers, "The form wants my insurance policy number and my landlord's name.",
        *read("insurance landlord", "contents-insurance", "tenancy-letter-2026"),
        expect=["HX-48213", "Thackeray"], wrong=["SafeKeep"]),
    everyday(Papers, "When does my passport expire?", *read("passport"), impossible=True),
]  # fmt: skip
