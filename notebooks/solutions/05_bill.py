def tokens_read(sizes):
    total = 0
    for i in range(len(sizes)):
        total += sum(sizes[: i + 1])
    return total
