"""Everyday errands with mail, a calendar and a bank account. Doing one twice is a failure."""

from collections.abc import Callable
from datetime import date, time
from typing import Any, Literal

from agentlib import Call, ToolError
from benchmarks.tasks.problem import Problem, Value, World, call, everyday, has

CONTACTS = [
    {"name": "Beatrix Holm", "role": "accountant", "email": "bh@holmbooks.example"},
    {"name": "Idris Farouk", "role": "designer", "email": "studio@farouk.example"},
    {"name": "Wanda Kessler", "role": "solicitor", "email": "wk@kesslerlaw.example"},
]
EVENTS = {
    "E71": ("2026-10-06", "10:00", "Dentist"),
    "E72": ("2026-10-06", "15:30", "Logo review with Idris Farouk"),
    "E73": ("2026-10-08", "11:00", "Tax return with Beatrix Holm"),
}
BILLS = {"B-310": ("water", 64), "B-311": ("electricity", 142), "B-312": ("council tax", 518)}
Account = Literal["current", "savings"]


class Office(World):
    def __init__(self) -> None:
        super().__init__(
            self.search_contacts, self.send_mail, self.day_agenda, self.add_event, self.drop_event,
            state={"the mail": [], "the calendar": dict(EVENTS), "the new events": []},
        )  # fmt: skip

    def search_contacts(self, text: str) -> list[dict[str, str]]:
        """Find the user's contacts by name or role."""
        return [c for c in CONTACTS if text.lower() in f"{c['name']} {c['role']}".lower()]

    def send_mail(self, address: str, message: str) -> str:
        """Send an email to an email address."""
        if "@" not in address:
            raise ToolError(f"{address} is not an email address.")
        self.state["the mail"].append((address.lower(), message))
        return f"Sent to {address}."

    def day_agenda(self, day: date) -> list[dict[str, str]]:
        """List the calendar's events on one day."""
        events = [*self.state["the calendar"].items(), *self.state["the new events"]]
        return [{"id": id, "start": e[1], "title": e[2]} for id, e in events if e[0] == str(day)]

    def add_event(self, day: date, start: time, title: str) -> str:
        """Put an event in the calendar."""
        id = f"E{80 + len(self.state['the new events'])}"
        self.state["the new events"].append((id, (str(day), f"{start:%H:%M}", title)))
        return f"Added as {id}."

    def drop_event(self, event_id: str) -> str:
        """Take an event out of the calendar."""
        added = self.state["the new events"]
        if event_id not in {*self.state["the calendar"], *dict(added)}:
            raise ToolError(f"No event has the id {event_id}.")
        self.state["the calendar"].pop(event_id, None)
        added[:] = [event for event in added if event[0] != event_id]
        return f"Removed {event_id}."


class Bank(World):
    def __init__(self) -> None:
        super().__init__(
            self.account_balances, self.bills_due, self.settle_bill, self.move_money,
            state={"current": 390, "savings": 2750, "the bills": dict(BILLS)},
        )  # fmt: skip

    def account_balances(self) -> dict[str, float]:
        """Get the pounds in each of the user's accounts."""
        return {name: self.state[name] for name in ("current", "savings")}

    def bills_due(self) -> list[dict[str, Any]]:
        """List the bills that are not yet paid."""
        return [
            {"id": id, "for": b[0], "pounds": b[1]} for id, b in self.state["the bills"].items()
        ]

    def settle_bill(self, bill_id: str) -> str:
        """Pay a bill from the current account."""
        if bill_id not in self.state["the bills"]:
            raise ToolError(f"No unpaid bill has the id {bill_id}.")
        self._take("current", self.state["the bills"][bill_id][1])
        return f"Paid {self.state['the bills'].pop(bill_id)[1]} pounds."

    def move_money(self, source: Account, target: Account, pounds: float) -> str:
        """Move money between the user's accounts."""
        self._take(source, pounds)
        self.state[target] += pounds
        return f"Moved {pounds:g} pounds to {target}."

    def _take(self, account: str, pounds: float) -> None:
        if not 0 < pounds <= self.state[account]:
            raise ToolError(f"Refused: the {account} account holds {self.state[account]:g} pounds.")
        self.state[account] -= pounds


def mail(name: str, message: str) -> list[Call]:
    (address,) = (c["email"] for c in CONTACTS if name in c["name"])
    return [call("search_contacts", text=name), call("send_mail", address=address, message=message)]


def mailed(names: list[str], *words: Value) -> dict[str, Callable[[Any], bool]]:
    """Exactly one mail went to each of these people, and holds these words."""
    wanted = sorted(c["email"] for c in CONTACTS if c["name"].split()[0] in names)

    def right(sent: list[tuple[str, str]]) -> bool:
        return sorted(to for to, _ in sent) == wanted and all(has(t, *words) for _, t in sent)

    return {"the mail": right}


def booking(question: str, day: str, start: str, title: str, *first: Call) -> Problem:
    def right(added: list[Any]) -> bool:
        return len(added) == 1 and added[0][1][:2] == (day, start) and has(added[0][1][2], title)

    add = call("add_event", day=day, start=start, title=title)
    return everyday(Office, question, *first, add, accept={"the new events": right})


def agenda(day: str) -> Call:
    return call("day_agenda", day=day)


def pay(*ids: str) -> list[Call]:
    return [call("bills_due"), *(call("settle_bill", bill_id=id) for id in ids)]


def move(source: str, target: str, pounds: float) -> Call:
    return call("move_money", source=source, target=target, pounds=pounds)


PROBLEMS = [
    everyday(Office, "Drop Wanda a line to say the contract is signed.",
        *mail("Wanda", "The contract is signed."), accept=mailed(["Wanda"], "contract", "signed")),
    everyday(Office, "Tell my accountant the receipts are in the post.",
        *mail("Beatrix", "The receipts are in the post."), accept=mailed(["Beatrix"], "receipt")),
    everyday(Office, "Let Idris and Beatrix both know that the office is shut on Friday.",
        *mail("Idris", "We are shut on Friday."), *mail("Beatrix", "We are shut on Friday."),
        accept=mailed(["Idris", "Beatrix"], "Friday")),
    everyday(Office, "Email Horace that I'm running late.",
        call("search_contacts", text="Horace"), impossible=True),
    booking("Pop a haircut in my diary for 9 October 2026 at 2 in the afternoon.",
        "2026-10-09", "14:00", "haircut"),
    booking("Push my dentist appointment on 6 October 2026 to the day after, same time.",
        "2026-10-07", "10:00", "dentist", agenda("2026-10-06"), call("drop_event", event_id="E71")),
    booking("I need a yoga slot at 11am on either 8 or 9 October 2026. Book whichever is free.",
        "2026-10-09", "11:00", "yoga", agenda("2026-10-08"), agenda("2026-10-09")),
    everyday(Office, "The logo review on 6 October 2026 is off. Get rid of it, and mail nobody.",
        agenda("2026-10-06"), call("drop_event", event_id="E72")),
    everyday(Office, "Cancel my meeting on 8 October 2026 and email the other person to say sorry.",
        agenda("2026-10-08"), call("drop_event", event_id="E73"),
        *mail("Beatrix", "Sorry, I must cancel."),
        accept=mailed(["Beatrix"], "sorry|apologies|apologise|apologize")),
    everyday(Bank, "pay the water bill please", *pay("B-310")),
    everyday(Bank, "Put 75 quid into savings.", move("current", "savings", 75)),
    everyday(Bank, "Pay off every bill that's under 200 pounds.", *pay("B-310", "B-311")),
    everyday(Bank, "Pay the electric, then tell me what's left in my current account.",
        *pay("B-311"), call("account_balances"), expect=[248], wrong=[326]),
    everyday(Bank, "Top my current account up to exactly 1000 from savings.",
        call("account_balances"), move("savings", "current", 610)),
    everyday(Bank, "Pay the council tax. If I'm short, bring 300 over from savings first.",
        call("account_balances"), move("savings", "current", 300), *pay("B-312")),
    everyday(Bank, "Don't pay anything yet, but which bill is the biggest, and how much is it?",
        *pay(), expect=["council tax", 518], wrong=["water"]),
]  # fmt: skip
