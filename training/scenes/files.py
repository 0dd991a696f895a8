"""Files: read before editing, change only what must change, and stop only when the tests pass."""

from agentlib import ToolError
from benchmarks.sandbox import python_error
from training.plans import Plan, Scene, Step, new_tool, step
from training.scenes.world import WORDS, World, find, listed


class Folder:
    """Tools for files that exist only in memory."""

    def __init__(self, w: World, files: dict[str, str]) -> None:
        def names() -> list[str]:
            return sorted(files)

        def read(path: str) -> str:
            return find(files, path, "file")

        def write(path: str, content: str) -> str:
            files[path] = content
            return "Written."

        def edit(path: str, old: str, new: str) -> str:
            if old not in read(path):
                raise ToolError(f"{path} does not contain that text.")
            files[path] = read(path).replace(old, new, 1)
            return "Edited."

        def delete(path: str) -> str:
            read(path)
            del files[path]
            return "Deleted."

        path = w.pick("path", "file", "filename")
        pair = w.pick(("old", "new"), ("find", "replace"), ("old_text", "new_text"))
        self.list = new_tool(w.pick("list_files", "ls"), "List the files.", names)
        self.read = new_tool(w.pick("read_file", "cat"), "Read a file.", read, path)
        self.write = new_tool(w.pick("write_file", "put"), "Write a whole file.", write, path)
        self.delete = new_tool(w.pick("delete_file", "rm"), "Delete a file.", delete, path)
        self.edit = new_tool(
            w.pick("edit_file", "patch"), "Replace exact text in a file.", edit, path, *pair
        )


def repairs(w: World) -> Scene:
    """Three small modules, each with a bug or two. The tests really run, in the sandbox."""
    bugs = w.random.sample(WORDS["bugs"], 4)
    modules = w.random.sample(["utils.py", "helpers.py", "core.py", "calc.py", "lib/text.py"], 2)
    modules.insert(1, f"src/{bugs[1][0]}.py")  # The question does not give this one's path.
    bugs_in = dict(zip(modules, [bugs[:1], bugs[1:2], bugs[2:]], strict=True))
    files = {
        module: "\n".join(f"def {b[0]}({b[1]}):\n    {b[2].replace(b[3], b[4])}\n" for b in its)
        for module, its in bugs_in.items()
    }

    def test(path: str) -> str:
        source = find(files, path, "file")
        for name, _, _, _, _, args, right, _ in bugs_in[path]:
            why = f"{name}({args}) should be {right}, got "
            source += f"\ngot = {name}({args})\nif got != {right}:"
            source += f"\n    raise AssertionError({why!r} + repr(got))"
        return python_error(source) or passed

    passed, folder = w.pick("OK", "All tests passed.", "0 failures"), Folder(w, files)
    tester = new_tool(w.pick("run_tests", "pytest"), "Run the tests of one file.", test, "path")

    def repair(module: str, slip: bool) -> Plan:
        its = bugs_in[module]
        steps = [
            step("First I see what fails.", tester, module),
            step(
                f"{its[0][0]} fails. I read it before I edit.", folder.read, module, together=True
            ),
        ]
        for place, (name, _, body, right, bug, _, _, why) in enumerate(its):
            old, thought = body.replace(right, bug), f"Now {name} fails. {why}" if place else why
            if slip:
                steps.append(
                    step(why, folder.edit, module, f"{old};", body, fails=True, mistake=True)
                )
                thought = "The old text must be copied exactly from the file."
            steps.append(step(thought, folder.edit, module, old, body))
            steps.append(step("An edit is not proof. I run the tests again.", tester, module))
        question = w.pick(
            f"The tests for {module} are red. Make them green.",
            f"Something is broken in {module}. Could you repair it?",
            f"{its[0][0]} in {module} gives wrong results. Get that file working.",
        )
        if module.startswith("src/"):
            name = its[0][0]
            question = w.pick(f"Our {name} code misbehaves. Have a look?", f"Debug {name} for me.")
            steps.insert(0, step("I do not know the path, so I list the files.", folder.list))
        fixed = listed([bug[0] for bug in its])
        answer = w.pick(
            f"I fixed {fixed}, and the tests pass.",
            f"The tests pass now that I have corrected {fixed}.",
        )
        return Plan("edit until tests pass", question, steps, "The tests pass now.", answer)

    plans = [
        repair(module, slip=module == modules[0] and w.pick(True, False)) for module in modules
    ]
    return Scene([folder.list, folder.read, folder.edit, tester], plans, files)


def notes(w: World) -> Scene:
    (thing, other), (first, second, third, new) = w.some(2), w.people[:4]
    config = w.pick("settings.ini", "conf/site.cfg")
    rota, table = w.pick("rota.txt", "team/rota.md"), f"data/{w.thing}s.tsv"
    key, before, after = w.pick("timeout", "retries", "port"), *w.random.sample(range(20, 99), 2)
    old_files = [f"old/{name}.bak" for name in w.random.sample(["jan", "feb", "mar"], 2)]
    files = {
        config: f"debug = no\n{key} = {before}\n",
        rota: f"{first}\n{second}\n{third}\n",
        table: f"{thing}\t{w.size_of[thing]}\n{other}\t{w.size_of[other]}\n",
    } | dict.fromkeys(old_files, "")
    folder = Folder(w, files)
    look = step("I do not know the path, so I list the files.", folder.list)

    def opening(path: str) -> list[Step]:
        return [look, step(f"{path} should be the one. I read it.", folder.read, path)]

    def changing(question: str, path: str, change: Step, answer: str) -> Plan:
        return Plan("files", question, [*opening(path), change], f"{path} is changed.", answer)

    size = w.size_of[other]
    plans = [
        changing(
            w.pick(f"Set the {key} to {after} in the config.", f"Our {key} should be {after}."),
            config,
            step(
                "Only that line changes.",
                folder.edit,
                config,
                f"{key} = {before}",
                f"{key} = {after}",
            ),
            f"The {key} in {config} is now {after}.",
        ),
        changing(
            w.pick(f"Add {new} to the rota.", f"{new} is joining the rota."),
            rota,
            step("I keep every line, and add one.", folder.write, rota, f"{files[rota]}{new}\n"),
            f"{new} is now on the rota.",
        ),
        changing(
            f"{second} has left, so update the rota.",
            rota,
            step("I remove that line alone.", folder.edit, rota, f"{second}\n", ""),
            f"I took {second} off the rota.",
        ),
        Plan(
            "files",
            "Copy the first two people on the rota into leads.txt.",
            [
                *opening(rota),
                step("I take two.", folder.write, "leads.txt", f"{first}\n{second}\n"),
            ],
            "leads.txt is written.",
            f"I wrote {first} and {second} to leads.txt.",
        ),
        Plan(
            "files",
            w.ask(f"What figure did we note down for {other}?"),
            opening(table),
            f"The line for {other} says {size}.",
            f"You noted {size} for {other}.",
            [size],
        ),
        Plan(
            "recovery",
            f"What is the {key} in config.txt, or whatever it's called?",
            [step("I try that name.", folder.read, "config.txt", fails=True), *opening(config)],
            f"The file says {before}.",
            f"It is {before}, in {config}.",
            [before],
        ),
        Plan(
            "files",
            w.pick("Delete the backups.", "We can lose the .bak files."),
            [
                look,
                step("Two files end in .bak.", folder.delete, old_files[0]),
                step("One is left.", folder.delete, old_files[1], together=True),
            ],
            "Both are deleted.",
            f"I deleted {listed(old_files)}.",
        ),
        Plan(
            "not found",
            w.ask("Read me the fire plan."),
            [look],
            "No file looks like a fire plan.",
            "I could not find a fire plan among the files.",
            declines=True,
        ),
    ]
    return Scene([folder.list, folder.read, folder.write, folder.edit, folder.delete], plans, files)
