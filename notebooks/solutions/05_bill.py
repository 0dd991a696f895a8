def tokens_read(sizes):
    requests = [sum(sizes[: i + 1]) for i in range(len(sizes))]
    return sum(requests)
