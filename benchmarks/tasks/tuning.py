"""The tasks that the default prompts are tuned on. They share no tool with the reported ones.

Model-written and model-labelled.
"""

from agentlib import ToolError
from agentlib.course.evaluation import Task

ANIMALS = {  # Keeper, weight and age.
    "zebra": ("Amara", 342.5, 14),
    "otter": ("Tobias", 9.8, 6),
    "camel": ("Ingrid", 517.3, 22),
    "lemur": ("Tobias", 2.7, 15),
    "tapir": ("Yusuf", 236.4, 18),
}
PENS = {31: "camel", 44: "otter", 52: "tapir", 67: "zebra"}
RADIOS = {"amara": 407, "tobias": 412, "ingrid": 438, "yusuf": 455}
COURSES = {  # Teacher, room and fee.
    "pottery": ("Okafor", "B14", 185),
    "latin": ("Lindqvist", "C27", 240),
    "welding": ("Marchetti", "A33", 415),
    "drawing": ("Okafor", "D41", 132),
}
STUDENTS = {"priya": "welding", "jonas": "latin", "mei": "pottery"}
SEATS = {"b14": 24, "c27": 48, "a33": 16, "d41": 35}


def look_up(table, key, problem):
    key = key.strip().lower() if isinstance(key, str) else key
    if key not in table:
        raise ToolError(problem)
    return table[key]


def keeper_of(animal: str) -> str:
    """Find out who looks after an animal in the zoo."""
    return look_up(ANIMALS, animal, f"The zoo keeps no {animal}.")[0]


def weight_of(animal: str) -> str:
    """Look up the weight of an animal."""
    return f"{look_up(ANIMALS, animal, f'The zoo keeps no {animal}.')[1]} kg"


def age_of(animal: str) -> str:
    """Look up the age of an animal."""
    return f"{look_up(ANIMALS, animal, f'The zoo keeps no {animal}.')[2]} years"


def animal_in_pen(pen: int) -> str:
    """Find out which animal lives in a pen."""
    return look_up(PENS, pen, f"Pen {pen} does not exist.")


def radio_channel(keeper: str) -> int:
    """Look up the radio channel of a keeper."""
    return look_up(RADIOS, keeper, f"Unknown keeper: {keeper}.")


def divide(number: float, by: float) -> float:
    """Divide one number by another."""
    return round(number / by, 6)


def find_teacher(course: str) -> str:
    """Find who teaches a course at the college."""
    return look_up(COURSES, course, f"Course not found: {course}.")[0]


def find_room(course: str) -> str:
    """Find the room in which a course is held."""
    return look_up(COURSES, course, f"Course not found: {course}.")[1]


def find_fee(course: str) -> str:
    """Find the fee for a course."""
    return f"{look_up(COURSES, course, f'Course not found: {course}.')[2]} euros"


def find_course(student: str) -> str:
    """Find which course a student takes."""
    return look_up(STUDENTS, student, f"No student is called {student}.")


def count_seats(room: str) -> str:
    """Count the seats in a room."""
    return f"{look_up(SEATS, room, f'There is no room {room}.')} seats"


def subtract(a: float, b: float) -> float:
    """Subtract b from a."""
    return a - b


ZOO = [
    Task("How heavy is the zebra?", 342.5, "one tool"),
    Task("Who looks after the lemur?", "Tobias", "one tool"),
    Task("I need to call Ingrid. Which channel do I use?", 438, "one tool"),
    Task("What is 90117 divided by 57?", 1581, "one tool"),
    Task("What lives in pen 52?", "tapir", "one tool"),
    Task("How old is the animal in pen 31?", 22, "chained"),
    Task("What is the radio channel of the otter's keeper?", 412, "chained"),
    Task("Who is the keeper of the animal in pen 67?", "Amara", "chained"),
    Task("Name the animal in pen 44 and give its weight.", ["otter", 9.8], "chained"),
    Task("On which radio channel is the keeper of the animal in pen 52?", 455, "chained"),
    Task("What do the camel and the tapir weigh?", [517.3, 236.4], "parallel"),
    Task("Tell me the age and the weight of the lemur.", [15, 2.7], "parallel"),
    Task("Which animals live in pens 31 and 44?", ["camel", "otter"], "parallel"),
    Task("Who keeps the camel, and how old is the zebra?", ["Ingrid", 14], "parallel"),
    Task("List the ages of the zebra, the tapir and the camel.", [14, 18, 22], "parallel"),
    Task("What is the capital of Japan?", "Tokyo", "no tool"),
    Task("How many legs does a spider have?", 8, "no tool"),
    Task("Who painted the Mona Lisa?", "Leonardo|da Vinci", "no tool"),
    Task("What is frozen water called?", "ice", "no tool"),
    Task("Which month comes after March?", "April", "no tool"),
    Task("How much does the zoo's walrus weigh?", [], "unanswerable"),
    Task("Which animal lives in pen 99?", [], "unanswerable"),
    Task("What is Boris's radio channel?", [], "unanswerable"),
    Task("What does a ticket to the zoo cost?", [], "unanswerable"),
    Task("Who founded the zoo?", [], "unanswerable"),
]
COLLEGE = [
    Task("Who teaches welding?", "Marchetti", "one tool"),
    Task("Where is the latin course held?", "C27", "one tool"),
    Task("I want to learn pottery. What will I pay?", 185, "one tool"),
    Task("How many people can sit in room D41?", 35, "one tool"),
    Task("What is 80412 minus 36978?", 43434, "one tool"),
    Task("Who teaches the course that Jonas takes?", "Lindqvist", "chained"),
    Task("How many seats are in the room where pottery is held?", 24, "chained"),
    Task("Which course does Priya take, and what is its fee?", ["welding", 415], "chained"),
    Task("What is the fee for latin after a discount of 67 euros?", 173, "chained", 240),
    Task("In which room is Mei's course held?", "B14", "chained"),
    Task("What are the fees for drawing and for welding?", [132, 415], "parallel"),
    Task("Who teaches latin, and in which room?", ["Lindqvist", "C27"], "parallel"),
    Task("Which courses do Mei and Jonas take?", ["pottery", "latin"], "parallel"),
    Task("How many seats do rooms A33 and C27 each have?", [16, 48], "parallel"),
    Task("Who teaches drawing, and what is 905 minus 368?", ["Okafor", 537], "parallel"),
    Task("Which ocean is the largest?", "Pacific", "no tool"),
    Task("How many minutes are in an hour?", 60, "no tool"),
    Task("What is the plural of mouse?", "mice", "no tool"),
    Task("In which country are the pyramids of Giza?", "Egypt", "no tool"),
    Task("Which metal has the symbol Fe?", "iron", "no tool"),
    Task("Who teaches juggling?", [], "unanswerable"),
    Task("Which course does Walter take?", [], "unanswerable"),
    Task("How many books are in the college library?", [], "unanswerable"),
    Task("What is the college's phone number?", [], "unanswerable"),
    Task("On which day does the next term start?", [], "unanswerable"),
]
SETS = [
    (ZOO, [keeper_of, weight_of, age_of, animal_in_pen, radio_channel, divide]),
    (COLLEGE, [find_teacher, find_room, find_fee, find_course, count_seats, subtract]),
]
