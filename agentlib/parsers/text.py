"""Takes off what models and servers put around a reply."""

import re

END_TOKENS = re.compile(r"(?:<[|｜][\w▁]{1,30}[|｜]>|<end_of_turn>|</s>|\s)++$")


def visible(text: str) -> str:
    """A reply without a <think> block before it, or control tokens such as <|im_end|> after it."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    text = text[:-200] + END_TOKENS.sub("", text[-200:])
    opened = text.startswith(("<think>", "<thinking>"))  # Some servers drop the opening tag.
    if end := re.search(r"</think(ing)?>" if opened else r"(?m)^</think(ing)?>", text):
        return text[end.end() :].strip()
    return "" if opened else text


def unfence(text: str) -> str:
    """What is inside a Markdown code fence, if the text begins with one."""
    opening = re.match(r"```[\w-]*+ *\n", text)
    if not opening:
        return text
    inside = text[opening.end() :]
    if "```" in inside:
        inside = inside.rpartition("```")[0]
    return inside.strip()
