"""A second set of 40 tasks like the shop's, about a harbour. Model-written and model-labelled."""

from agentlib.course.evaluation import Task
from benchmarks.tasks.tuning import look_up

BOATS = {  # Skipper, length and destination.
    "petrel": ("Gudrun", 14.6, "Varholm"),
    "marlin": ("Emeka", 23.8, "Port Issel"),
    "juniper": ("Soraya", 11.2, "Kestwick"),
    "comet": ("Dmitri", 31.5, "Lunmouth"),
}
BERTHS = {17: "Marlin", 26: "Comet", 38: "Petrel", 49: "Juniper"}
MILES = {"varholm": 214, "port issel": 87, "kestwick": 156, "lunmouth": 342}


def boat_skipper(boat: str) -> str:
    """Tell who the skipper of a boat is."""
    return look_up(BOATS, boat, f"No boat named {boat} is registered.")[0]


def boat_length(boat: str) -> str:
    """Tell how long a boat is."""
    return f"{look_up(BOATS, boat, f'No boat named {boat} is registered.')[1]} metres"


def boat_destination(boat: str) -> str:
    """Tell which port a boat sails to next."""
    return look_up(BOATS, boat, f"No boat named {boat} is registered.")[2]


def moored_at(berth: int) -> str:
    """Tell which boat is moored at a berth."""
    return look_up(BERTHS, berth, f"The harbour has no berth {berth}.")


def distance_to(port: str) -> str:
    """Tell how far a port is from the harbour."""
    return f"{look_up(MILES, port, f'{port} is not on the chart.')} miles"


def add(a: float, b: float) -> float:
    """Add two numbers."""
    return round(a + b, 6)


TOOLS = [boat_skipper, boat_length, boat_destination, moored_at, distance_to, add]
TASKS = [
    Task("Who is the skipper of the Petrel?", "Gudrun", "one tool"),
    Task("How long is the Comet?", 31.5, "one tool"),
    Task("Where does the Juniper sail next?", "Kestwick", "one tool"),
    Task("Which boat is at berth 17?", "Marlin", "one tool"),
    Task("How far away is Lunmouth?", 342, "one tool"),
    Task("What is 48217 plus 36954?", 85171, "one tool"),
    Task("I have a parcel for the Marlin's skipper. Whom do I ask for?", "Emeka", "one tool"),
    Task("We sail to Varholm tomorrow. How many miles is that?", 214, "one tool"),
    Task("Who is the skipper of the boat at berth 26?", "Dmitri", "chained"),
    Task("How long is the boat that is moored at berth 49?", 11.2, "chained"),
    Task("How far is the Petrel's next destination?", 214, "chained"),
    Task("Where is the boat at berth 17 going?", "Issel", "chained"),
    Task("Name the boat at berth 38 and its skipper.", ["Petrel", "Gudrun"], "chained"),
    Task("Where does the Comet sail next, and how far is it?", ["Lunmouth", 342], "chained"),
    Task("What is the distance to Kestwick plus a detour of 78 miles?", 234, "chained", 156),
    Task("How far will the boat at berth 49 sail to its next port?", 156, "chained"),
    Task("How long are the Petrel and the Marlin?", [14.6, 23.8], "parallel"),
    Task("Who are the skippers of the Juniper and the Comet?", ["Soraya", "Dmitri"], "parallel"),
    Task("Give the Marlin's length and its skipper.", [23.8, "Emeka"], "parallel"),
    Task("Which boats are at berths 26 and 38?", ["Comet", "Petrel"], "parallel"),
    Task("How far are Varholm and Kestwick from here?", [214, 156], "parallel"),
    Task("Where is the Petrel going, and how long is the Juniper?", ["Varholm", 11.2], "parallel"),
    Task("Which boat is at berth 49, and what is 687 plus 758?", ["Juniper", 1445], "parallel"),
    Task("List the lengths of the Comet, Juniper and Petrel.", [31.5, 11.2, 14.6], "parallel"),
    Task("Which river flows through London?", "Thames", "no tool"),
    Task("How many months are in a year?", 12, "no tool"),
    Task("Who wrote Oliver Twist?", "Dickens", "no tool"),
    Task("What is a young dog called?", "puppy|pup", "no tool"),
    Task("Which season follows winter?", "spring", "no tool"),
    Task("Which is the highest mountain?", "Everest", "no tool"),
    Task("What do bees make?", "honey", "no tool"),
    Task("On which continent is Kenya?", "Africa", "no tool"),
    Task("Who is the skipper of the Albatross?", [], "unanswerable"),
    Task("Which boat is at berth 90?", [], "unanswerable"),
    Task("How far is Drummore Sands?", [], "unanswerable"),
    Task("How long is the Seagull?", [], "unanswerable"),
    Task("What colour is the Petrel painted?", [], "unanswerable"),
    Task("What does a berth cost for a night?", [], "unanswerable"),
    Task("Who is the harbour master?", [], "unanswerable"),
    Task("At what time does the harbour office close?", [], "unanswerable"),
]
