def success_rate(marks):
    marked = [mark for mark in marks if mark is not None]
    if not marked:
        return None
    return sum(marked) / len(marked)
