import math
import re
from collections import Counter, defaultdict


def overlap_with_while(words, size, overlap):
    pieces, start = [], 0
    while start < len(words):
        pieces.append(words[start : start + size])
        if start + size >= len(words):
            break
        start += size - overlap
    return pieces


def overlap_by_recursion(words, size, overlap):
    if len(words) <= size:
        return [words] if words else []
    return [words[:size], *overlap_by_recursion(words[size - overlap :], size, overlap)]


def fuse_with_sum(rankings):
    ids = {id for ranking in rankings for id in ranking}
    return {id: sum(1 / (61 + r.index(id)) for r in rankings if id in r) for id in ids}


def fuse_with_counter(rankings):
    scores = Counter()
    for ranking in reversed(rankings):
        scores.update({id: (60 + place) ** -1 for place, id in enumerate(ranking, start=1)})
    return scores


def fuse_with_fsum(rankings):
    parts = defaultdict(list)
    for ranking in rankings:
        for i in range(len(ranking)):
            parts[ranking[i]].append(1 / (60 + i + 1))
    return {id: math.fsum(each) for id, each in parts.items()}


def quote_by_lists(passage, quote):
    text, part = ([w.rstrip(".,") for w in each.lower().split()] for each in (passage, quote))
    return part != [] and any(text[i : i + len(part)] == part for i in range(len(text)))


def quote_by_pattern(passage, quote):
    def tidy(text):
        return " ".join(re.sub(r"[.,]+(?=\s|$)", "", text.casefold()).split())

    return tidy(quote) != "" and f" {tidy(quote)} " in f" {tidy(passage)} "


def quote_by_tokens(passage, quote):
    text, part = (re.findall(r"\S*[^\s.,]", each.upper()) for each in (passage, quote))
    return bool(part) and "|" + "|".join(part) + "|" in "|" + "|".join(text) + "|"
