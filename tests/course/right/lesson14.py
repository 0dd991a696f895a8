import os
import re

FIGURE = r"-?\d+(?:\.\d+)?%"


def lost_by_difference(before, after):
    return set(re.findall(FIGURE, before)).difference(re.findall(FIGURE, after))


def lost_by_comprehension(before, after):
    return {m[0] for m in re.finditer(FIGURE, before) if m[0] not in re.findall(FIGURE, after)}


def split_by_moving(messages, keep):
    old, new = list(messages), []
    while old and (len(new) < keep or (new and new[0].role == "tool")):
        new.insert(0, old.pop())
    return old, new


def split_by_index(messages, keep):
    if keep == 0:
        return [messages, []]
    cut = max(len(messages) - keep, 0)
    while cut > 0 and messages[cut].role == "tool":
        cut -= 1
    return [messages[:cut], messages[cut:]]


def cache_by_common_prefix(requests):
    return [
        len(new) - max([0] + [len(os.path.commonprefix([new, old])) for old in requests[:i]])
        for i, new in enumerate(requests)
    ]


def cache_by_tree(requests):
    tree, counts = {}, []
    for request in requests:
        node, fresh = tree, 0
        for token in request:
            fresh += token not in node
            node = node.setdefault(token, {})
        counts.append(fresh)
    return counts
