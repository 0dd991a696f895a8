"""SQL: learn the tables, let the database do the arithmetic, and change only what was asked."""

from typing import Any

from benchmarks.sandbox import run_sql
from training.plans import Plan, Scene, new_tool, step
from training.scenes.general import common_knowledge
from training.scenes.world import World, identifier, listed


def database(w: World) -> Scene:
    things, people, log = f"{w.thing}s", f"{w.role}s", f"{w.reference}_log"
    size, group, name = identifier(w.measure), w.grouping, w.pick("name", "title", "label")
    link = f"{w.role}_id"
    tables = {
        things: f"{name}, {group}, {size}, {link}",
        people: "id, name, city",
        log: f"id, {w.thing}, logged, state",
    }
    year, month = w.today.year - 1, w.pick(("March", "03"), ("May", "05"), ("June", "06"))
    rows: dict[str, list[Any]] = {
        things: [(t, w.group_of[t], w.size_of[t], i % 5 + 1) for i, t in enumerate(w.things)],
        people: [(i + 1, p, w.city_of[p]) for i, p in enumerate(w.people)],
        log: [
            (
                number,
                w.things[i % 4],
                f"{year}-{w.pick(month[1], '11') if i else month[1]}-1{i}",
                w.pick("open", "closed") if i else "open",
            )
            for i, number in enumerate(w.thing_of)
        ],
    }
    script = "".join(
        f"CREATE TABLE {t} ({tables[t]}); INSERT INTO {t} VALUES {str(rows[t])[1:-1]};"
        for t in rows
    )
    state = {"sql": run_sql(script, "SELECT 1")[1]}
    schema = "; ".join(f"{table}({columns})" for table, columns in tables.items())
    schema += ". A state is open or closed."

    def query(sql: str) -> Any:
        result, state["sql"] = run_sql(state["sql"], sql)
        return result

    def describe() -> str:
        return schema

    must_look = w.pick(True, False)
    about = f"Run SQL on the {w.place}'s database." + ("" if must_look else f" Tables: {schema}")
    sql_tool = new_tool(
        w.pick("run_sql", "query_db", "sqlite"), about, query, w.pick("sql", "query")
    )
    describer = new_tool(w.pick("get_schema", "describe_db"), "List tables and columns.", describe)
    look = [step("I must see the tables before I write SQL.", describer)] if must_look else []

    def reading(questions: list[str], thought: str, sql: str, *answers: str) -> Plan:
        found: Any = run_sql(script, sql)[0]
        facts = [value for row in found for value in row.values()]
        steps = [*look, step(thought, sql_tool, sql)]
        last_thought = f"The query gives {listed(facts)}, as was asked."
        answer = w.pick(*answers).format(listed(facts), *facts)
        return Plan("sql", w.ask(*questions), steps, last_thought, answer, facts)

    def writing(questions: list[str], sql: str, answer: str) -> Plan:
        steps = [
            *look,
            step("One statement does it, with WHERE to spare other rows.", sql_tool, sql),
        ]
        return Plan("sql", w.pick(*questions), steps, "One row changed, so it is done.", answer)

    kind, thing, person = w.pick(*w.groups), w.pick(*w.things), w.pick(*w.people)
    joined = f"{things} t JOIN {people} p ON p.id = t.{link}"
    number, extra, city = next(iter(w.thing_of)), w.random.randint(5, 40), w.pick("Riga", "Nantes")
    word, function = w.pick(("combined", "SUM"), ("highest", "MAX"), ("lowest", "MIN"))
    plans = [
        reading(
            [f"Count the {kind} {things}.", f"How many {things} are {kind} ones?"],
            f"I count {things} by {group}.",
            f"SELECT COUNT(*) AS n FROM {things} WHERE {group} = '{kind}'",
            "There are {}.",
            f"{{}} of the {things} are {kind}.",
        ),
        reading(
            [f"What's the {word} {w.measure} of the {kind} {things}?"],
            f"{function} over {size} gives that.",
            f"SELECT {function}({size}) AS n FROM {things} WHERE {group} = '{kind}'",
            f"It is {{}} {w.unit}.",
            f"The {word} {w.measure} is {{}} {w.unit}.",
        ),
        reading(
            [f"Where is {thing}'s {w.role} based?", f"Find the city of the {w.role} on {thing}."],
            f"The city is in {people}, joined by {link}.",
            f"SELECT p.city FROM {joined} WHERE t.{name} = '{thing}'",
            "In {}.",
            "The city is {}.",
        ),
        reading(
            [f"Which {w.thing} tops the list for {w.measure}, and under which {w.role}?"],
            f"I sort by {size}, and join for the name.",
            f"SELECT t.{name} AS top, p.name FROM {joined} ORDER BY t.{size} DESC LIMIT 1",
            "It is {1}, under {2}.",
            f"{{1}} does. Its {w.role} is {{2}}.",
        ),
        reading(
            [f"Who is juggling more {things} than anyone else?", f"Name the busiest {w.role}."],
            f"I group {things} by {w.role}.",
            f"SELECT p.name FROM {joined} GROUP BY p.id ORDER BY COUNT(*) DESC LIMIT 1",
            "That is {}.",
            "{} has the most.",
        ),
        reading(
            [f"Which {things} have nothing in the {w.reference} log?"],
            f"I want {things} that {log} lacks.",
            f"SELECT {name} FROM {things} WHERE {name} NOT IN (SELECT {w.thing} FROM {log})",
            "{} have nothing logged.",
            "Those are {}.",
        ),
        reading(
            [f"How many log entries date from {month[0]} {year}?"],
            f"{month[0]} is month {month[1]} in the date.",
            f"SELECT COUNT(*) AS n FROM {log} WHERE logged LIKE '{year}-{month[1]}%'",
            f"The count for {month[0]} is {{}}.",
            "I count {}.",
        ),
        reading(
            [f"What's the latest {w.reference} that we haven't closed?"],
            "Not closed means that the state is open.",
            f"SELECT id FROM {log} WHERE state = 'open' ORDER BY logged DESC LIMIT 1",
            f"It is {w.reference} {{}}.",
            "Number {}.",
        ),
        writing(
            [f"{person} has moved to {city}.", f"Change {person}'s city to {city}."],
            f"UPDATE {people} SET city = '{city}' WHERE name = '{person}'",
            f"{person}'s city is now {city}.",
        ),
        writing(
            [f"{thing} has gained {extra} {w.unit}. Record that."],
            f"UPDATE {things} SET {size} = {size} + {extra} WHERE {name} = '{thing}'",
            f"I added {extra} {w.unit} to {thing}.",
        ),
        writing(
            [f"We're finished with {w.reference} {number}, so close it."],
            f"UPDATE {log} SET state = 'closed' WHERE id = {number}",
            f"{number} is now closed.",
        ),
    ]

    recovery = reading(
        [f"Give me the {w.measure} on file for {thing}."],
        f"The columns are {name} and {size}.",
        f"SELECT {size} FROM {things} WHERE {name} = '{thing}'",
        f"It is {{}} {w.unit}.",
    )
    guess = f"SELECT amount FROM {things} WHERE {w.thing} = '{thing}'"
    recovery.steps.insert(0, step("I query it.", sql_tool, guess, fails=True, mistake=True))
    recovery.kind = "recovery"
    absent = Plan(
        "no tool fits",
        w.ask(f"When was {person} born?"),
        look,
        "No table has a date of birth.",
        "The database has no dates of birth.",
        declines=True,
    )
    tools = [sql_tool, describer] if must_look else [sql_tool]
    return Scene(tools, [*plans, recovery, absent, common_knowledge(w)], state)
