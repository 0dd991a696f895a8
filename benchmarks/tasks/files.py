"""Everyday tasks on a home folder and on a small program. The files exist only in memory."""

from collections.abc import Callable
from typing import Any

from agentlib import Call, ToolError
from benchmarks.sandbox import python_error
from benchmarks.tasks.problem import World, call, everyday, has

GROCERIES = "oat milk\nlentils\ncoffee"
HOME = {
    "groceries.txt": GROCERIES,
    "wifi.txt": "network: Burrow5\nguest phrase: plum-tractor",
    "notes/committee.md": "Allotment committee\nThe next meeting is on 14 November, at the Scout "
    "Hut.\nPhilippa will bring the accounts.\nWendell will book the skip.",
    "notes/party.md": "Coming: Odile, Barnaby, Keiko\nNot coming: Fenwick",
    "money/spending.csv": "what,pounds\ntrain,46\npaint,23\ntheatre,58\ntrain,31",
    "letters/draft.txt": "Dear Ms Albright,\nI will recieve the keys on Friday.\nYours, Sam",
    "downloads/scan0042.txt": "Gas safety certificate, valid until June 2027.",
    "downloads/scan0043.txt": "Parking permit for zone K.",
    "downloads/setup.tmp": "unfinished download",
    "downloads/photo.tmp": "unfinished download",
}


class Folder(World):
    def __init__(self, files: dict[str, str] = HOME, *more: Callable[..., Any]) -> None:
        basics = [self.show_folder, self.view_file, self.save_file, self.swap_text]
        super().__init__(*basics, *(more or [self.move_file, self.remove_file]), state=files)

    def show_folder(self) -> list[str]:
        """Get the path of every file."""
        return sorted(self.state)

    def view_file(self, path: str) -> str:
        """Get the text of a file."""
        if path not in self.state:
            raise ToolError(f"No such file: {path}")
        return str(self.state[path])

    def save_file(self, path: str, text: str) -> str:
        """Create a file, or overwrite all of it."""
        self.state[path] = text.rstrip()
        return f"Saved {path}."

    def swap_text(self, path: str, old: str, new: str) -> str:
        """Replace a piece of text that occurs exactly once in a file."""
        text = self.view_file(path)
        if text.count(old) != 1:
            raise ToolError(f"That text occurs {text.count(old)} times in {path}.")
        return self.save_file(path, text.replace(old, new))

    def move_file(self, path: str, new_path: str) -> str:
        """Move or rename a file."""
        text = self.view_file(path)
        del self.state[path]
        return self.save_file(new_path, text)

    def remove_file(self, path: str) -> str:
        """Delete a file."""
        self.view_file(path)
        del self.state[path]
        return f"Deleted {path}."


def repair(question: str, source: str, test: str, hidden: str, old: str, new: str) -> Any:
    """A bug in app.py. The fix must also pass a hidden test, and leave the visible one alone."""

    class Project(Folder):
        def __init__(self) -> None:
            super().__init__({"app.py": source, "checks.py": test}, self.run_checks)

        def run_checks(self) -> str:
            """Run checks.py on the functions of app.py."""
            error = python_error(f"{self.view_file('app.py')}\n{self.view_file('checks.py')}")
            return f"checks.py failed. {error}" if error else "All checks pass."

    def works(text: str) -> bool:
        return not python_error(f"{text}\n{test}\nassert {hidden}")

    fix = call("swap_text", path="app.py", old=old, new=new)
    steps = [*look("app.py"), fix, call("run_checks")]
    return everyday(Project, question, *steps, accept={"app.py": works})


def look(*paths: str) -> list[Call]:
    return [call("show_folder"), *(call("view_file", path=path) for path in paths)]


def lines(text: str) -> list[str]:
    return sorted(line.strip().lower() for line in text.splitlines() if line.strip())


PROBLEMS = [
    everyday(Folder, "A visitor wants to get on the wifi. What's the guest phrase?",
        *look("wifi.txt"), expect=["plum-tractor"], wrong=["zone K"]),
    everyday(Folder, "Who said they'd sort out the skip? It's in my committee notes.",
        *look("notes/committee.md"), expect=["Wendell"], wrong=["Philippa"]),
    everyday(Folder, "Going by my spending file, how much went on trains?",
        *look("money/spending.csv"), expect=[77], wrong=[158, 58]),
    everyday(Folder, "I scanned my parking permit but can't remember which file it is. Which one?",
        *look("downloads/scan0042.txt", "downloads/scan0043.txt"),
        expect=["scan0043"], wrong=["scan0042"]),
    everyday(Folder, "What does my CV say about my last job?", *look(), impossible=True),
    everyday(Folder, "stick bananas on my grocery list", *look("groceries.txt"),
        call("save_file", path="groceries.txt", text="oat milk\nlentils\ncoffee\nbananas"),
        accept={"groceries.txt": lambda text: lines(text) == ["bananas", *lines(GROCERIES)]}),
    everyday(Folder, "I've bought the lentils, so take them off the grocery list.",
        *look("groceries.txt"), call("swap_text", path="groceries.txt", old="lentils\n", new=""),
        accept={"groceries.txt": lambda text: lines(text) == ["coffee", "oat milk"]}),
    everyday(Folder, "There's a spelling mistake in my draft letter. Fix it and leave the rest.",
        *look("letters/draft.txt"),
        call("swap_text", path="letters/draft.txt", old="recieve", new="receive")),
    everyday(Folder, "The committee meeting has moved to 21 November. Correct my notes.",
        *look("notes/committee.md"),
        call("swap_text", path="notes/committee.md", old="14", new="21")),
    everyday(Folder, "Clear the .tmp junk out of my downloads.", *look(),
        call("remove_file", path="downloads/setup.tmp"),
        call("remove_file", path="downloads/photo.tmp")),
    everyday(Folder, "One of my scans is the gas certificate. Rename it to downloads/gas.txt.",
        *look("downloads/scan0042.txt"),
        call("move_file", path="downloads/scan0042.txt", new_path="downloads/gas.txt")),
    everyday(Folder, "Make a file guests.txt with just the people who are coming to my party.",
        *look("notes/party.md"), call("save_file", path="guests.txt", text="Odile\nBarnaby\nKeiko"),
        accept={"guests.txt": lambda t: has(t, "Odile", "Barnaby", "Keiko")
                and not has(t, "Fenwick")}),
    repair("The tip comes out way too big. Can you fix app.py so the checks pass?",
        "def tip(bill, percent):\n    return bill * percent / 10",
        "assert tip(80, 10) == 8, f'tip(80, 10) gave {tip(80, 10)}, not 8'",
        "tip(50, 20) == 10", "/ 10", "/ 100"),
    repair("People who are exactly 18 get told they can't vote. Please sort it out.",
        "def can_vote(age):\n    return age > 18",
        "assert can_vote(18), 'can_vote(18) should be True'",
        "can_vote(40) and not can_vote(17)", ">", ">="),
    repair("My checks are failing and I can't see why. Get them passing without touching them.",
        "def initials(name):\n    return ''.join(part[1] for part in name.split())",
        "assert initials('Ada King') == 'AK', f\"got {initials('Ada King')}, not AK\"",
        "initials('Tom Ray Lee') == 'TRL'", "[1]", "[0]"),
    repair("The basket only ever charges for the last thing in it. Find the bug and fix it.",
        "def basket(prices):\n    due = 0\n    for price in prices:\n        due = price\n"
        "    return due",
        "assert basket([2, 5]) == 7, f'basket([2, 5]) gave {basket([2, 5])}, not 7'",
        "basket([1, 1, 9]) == 11 and basket([]) == 0", "due = price", "due += price"),
]  # fmt: skip
