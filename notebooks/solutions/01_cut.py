def cut_turn(text):
    """Return the reply up to the end of its first ACTION line, or all of it if it has none."""
    kept = []
    for line in text.splitlines():
        kept.append(line)
        if line.startswith("ACTION:"):
            break
    return "\n".join(kept)
