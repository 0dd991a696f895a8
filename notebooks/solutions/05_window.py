def my_window(messages, size):
    newest = messages[max(len(messages) - size, 0) :]
    for i, message in enumerate(newest):
        if message.role == "user":
            return newest[i:]
    return []
