def is_stuck(history):
    return len(history) > 1 and history[-1] in history[:-1]
