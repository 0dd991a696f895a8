def faults(opinion, sides):
    found = []
    for side in ("for", "against"):
        for name in opinion[side]:
            if sides.get(name) != side:
                found.append(f"{name} is not a finding {side} the stock.")
    if any(letter.isdigit() for letter in opinion["reason"]):
        found.append("The reason must hold no figure.")
    return found
