"""Everyday tasks on two databases. One tool describes its tables, and the other must be asked."""

from typing import Any

from agentlib import Call
from benchmarks.sandbox import run_sql
from benchmarks.tasks.problem import World, call, everyday

VETS = """
CREATE TABLE owners (id INTEGER PRIMARY KEY, name TEXT, town TEXT, phone TEXT);
INSERT INTO owners VALUES (201, 'Harriet Voss', 'Ludlow', '555-0141'),
  (202, 'Kwame Boateng', 'Tenbury', '555-0177'), (203, 'Lucia Ferraro', 'Ludlow', '555-0119'),
  (204, 'Desmond Pike', 'Knighton', '555-0163'), (205, 'Noor Haddad', 'Ludlow', '555-0188');
CREATE TABLE pets (id INTEGER PRIMARY KEY, name TEXT, species TEXT, kg REAL, owner_id INTEGER);
INSERT INTO pets VALUES (301, 'Biscuit', 'dog', 18.4, 201), (302, 'Mango', 'cat', 4.6, 202),
  (303, 'Rufus', 'dog', 31.2, 203), (304, 'Pickle', 'rabbit', 1.9, 203),
  (305, 'Sable', 'cat', 5.3, 203), (306, 'Tango', 'dog', 12.7, 204),
  (307, 'Clover', 'dog', 24.5, 205);
CREATE TABLE visits (id INTEGER PRIMARY KEY, pet_id INTEGER, day TEXT, reason TEXT, fee REAL);
INSERT INTO visits VALUES (401, 301, '2026-07-14', 'vaccination', 48),
  (402, 303, '2026-07-29', 'limping', 135), (403, 302, '2026-08-05', 'dental', 220),
  (404, 301, '2026-08-19', 'ear infection', 76), (405, 305, '2026-08-27', 'vaccination', 44),
  (406, 306, '2026-09-08', 'stitches', 190), (407, 303, '2026-09-22', 'check-up', 39),
  (408, 307, '2026-09-25', 'vaccination', 52);
"""
PLUMBERS = """
CREATE TABLE clients (client_no INTEGER PRIMARY KEY, company TEXT, district TEXT);
INSERT INTO clients VALUES (61, 'Ashgrove Dental', 'north'), (62, 'Bellamy Motors', 'south'),
  (63, 'Crowther Hotel', 'north'), (64, 'Dunmore Dairy', 'east');
CREATE TABLE invoices (
  invoice_no INTEGER PRIMARY KEY, client_no INTEGER, plumber TEXT, total REAL, status TEXT);
INSERT INTO invoices VALUES (7001, 61, 'Gareth', 340, 'paid'), (7002, 62, 'Imelda', 1280, 'unpaid'),
  (7003, 63, 'Gareth', 915, 'paid'), (7004, 63, 'Imelda', 460, 'unpaid'),
  (7005, 64, 'Gareth', 175, 'paid'), (7006, 63, 'Ruben', 725, 'unpaid'),
  (7007, 61, 'Gareth', 210, 'paid');
CREATE TABLE parts (part TEXT PRIMARY KEY, on_hand INTEGER, minimum INTEGER);
INSERT INTO parts VALUES ('stopcock', 14, 10), ('ballvalve', 3, 8), ('washer', 260, 100),
  ('siphon', 2, 5), ('elbow', 47, 30);
"""


class Database(World):
    def __init__(self, script: str, *functions: Any) -> None:
        super().__init__(*functions, state={"the database": run_sql(script, "SELECT 1")[1]})

    def execute(self, sql: str) -> Any:
        result, self.state["the database"] = run_sql(self.state["the database"], sql)
        return result


class Vets(Database):
    def __init__(self) -> None:
        super().__init__(VETS, self.practice_sql)

    def practice_sql(self, sql: str) -> Any:
        """Run one SQLite statement on the vet practice's records. The tables are
        owners(id, name, town, phone), pets(id, name, species, kg, owner_id) and
        visits(id, pet_id, day, reason, fee). Days are written like 2026-01-31."""
        return self.execute(sql)


class Plumbers(Database):
    def __init__(self) -> None:
        super().__init__(PLUMBERS, self.show_tables, self.execute_statement)

    def show_tables(self) -> dict[str, Any]:
        """Show each table of the plumbing firm's database, with one row as an example."""
        names = self.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {t["name"]: self.execute(f'SELECT * FROM "{t["name"]}" LIMIT 1') for t in names}

    def execute_statement(self, statement: str) -> Any:
        """Run one SQLite statement on the plumbing firm's database."""
        return self.execute(statement)


def vets(sql: str) -> Call:
    return call("practice_sql", sql=sql)


def plumbers(sql: str) -> tuple[Call, Call]:
    return call("show_tables"), call("execute_statement", statement=sql)


OWNED = "pets JOIN owners ON owners.id = owner_id"
SEEN = "visits JOIN pets ON pets.id = pet_id"
BILLED = "invoices JOIN clients USING (client_no)"
PROBLEMS = [
    everyday(Vets, "how many dogs have we got on the books?",
        vets("SELECT count(*) FROM pets WHERE species = 'dog'"), expect=[4], wrong=[7]),
    everyday(Vets, "Mango's results are back. What number do I ring?",
        vets(f"SELECT phone FROM {OWNED} WHERE pets.name = 'Mango'"),
        expect=["555-0177"], wrong=["555-0141", "555-0119"]),
    everyday(Vets, "What did we take in fees in August 2026, all told?",
        vets("SELECT sum(fee) FROM visits WHERE day LIKE '2026-08%'"), expect=[340], wrong=[804]),
    everyday(Vets, "Which of our patients is the heaviest, and whose is it?",
        vets(f"SELECT pets.name AS pet, owners.name FROM {OWNED} ORDER BY kg DESC LIMIT 1"),
        expect=["Rufus", "Ferraro|Lucia"], wrong=["Clover", "Voss"]),
    everyday(Vets, "Is there an animal that's registered with us but has never been in?",
        vets("SELECT name FROM pets WHERE id NOT IN (SELECT pet_id FROM visits)"),
        expect=["Pickle"], wrong=["Sable", "Tango"]),
    everyday(Vets, "Remind me what Biscuit came in for last time.",
        vets(f"SELECT reason FROM {SEEN} WHERE name = 'Biscuit' ORDER BY day DESC LIMIT 1"),
        expect=["ear infection"], wrong=["vaccination"]),
    everyday(Vets, "Desmond Pike has a new number, 555-0102. Can you put that in?",
        vets("UPDATE owners SET phone = '555-0102' WHERE name = 'Desmond Pike'")),
    everyday(Vets, "Just weighed Tango: 13.4 kilos now. Please update his record.",
        vets("UPDATE pets SET kg = 13.4 WHERE name = 'Tango'")),
    everyday(Plumbers, "How much are we still owed altogether?",
        *plumbers("SELECT sum(total) FROM invoices WHERE status = 'unpaid'"),
        expect=[2465], wrong=[4105]),
    everyday(Plumbers, "Who's done the most jobs for us?",
        *plumbers("SELECT plumber FROM invoices GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"),
        expect=["Gareth"], wrong=["Imelda", "Ruben"]),
    everyday(Plumbers, "I'm off to the merchant's. What parts are we running low on?",
        *plumbers("SELECT part FROM parts WHERE on_hand < minimum"),
        expect=["ballvalve|ball valve", "siphon"], wrong=["washer", "stopcock", "elbow"]),
    everyday(Plumbers, "What does the Crowther Hotel have outstanding, in total?",
        *plumbers(f"SELECT sum(total) FROM {BILLED} WHERE company LIKE 'Crowther%' "
                  "AND status = 'unpaid'"), expect=[1185], wrong=[2100]),
    everyday(Plumbers, "Which customer got our biggest single bill?",
        *plumbers(f"SELECT company FROM {BILLED} ORDER BY total DESC LIMIT 1"),
        expect=["Bellamy"], wrong=["Crowther"]),
    everyday(Plumbers, "What's the email address for Dunmore Dairy?",
        call("show_tables"), impossible=True),
    everyday(Plumbers, "Bellamy Motors have finally settled up. Mark their invoice as paid.",
        *plumbers("UPDATE invoices SET status = 'paid' WHERE client_no = "
                  "(SELECT client_no FROM clients WHERE company = 'Bellamy Motors')")),
    everyday(Plumbers, "A box of 12 siphons just arrived, add them to what we have.",
        *plumbers("UPDATE parts SET on_hand = on_hand + 12 WHERE part = 'siphon'")),
]  # fmt: skip
