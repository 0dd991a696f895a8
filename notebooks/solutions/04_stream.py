from agentlib.events import AnswerChunk


def answer_pieces(events):
    for event in events:
        if isinstance(event, AnswerChunk):
            yield event.text
