import re


def numbers_in(text):
    return {float(found) for found in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))}


def is_right(question, answer, expected):
    if answer is None:
        return False
    return numbers_in(answer) - numbers_in(question) == {expected}
