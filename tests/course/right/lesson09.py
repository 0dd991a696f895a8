from collections import Counter

from pydantic import BaseModel, field_validator, model_validator


class alert_with_if(BaseModel):
    ticker: str
    low: float
    high: float

    @field_validator("ticker")
    @classmethod
    def tidy(cls, ticker):
        return ticker.upper().strip()

    @model_validator(mode="after")
    def in_order(self):
        if self.low < self.high:
            return self
        raise ValueError(f"{self.high:.2f} is not above {self.low:.2f}")


class alert_with_a_short_format(alert_with_if):
    @model_validator(mode="after")
    def in_order(self):
        if self.low >= self.high:
            raise ValueError(f"low={self.low:g}, high={self.high:g}")
        return self


class alert_with_several_arguments(alert_with_if):
    @model_validator(mode="after")
    def in_order(self):
        if not self.low < self.high:
            raise ValueError("Out of order:", self.low, self.high)
        return self


def vote_by_sorting(routes):
    if not routes:
        return "other"
    middle = sorted(routes)[len(routes) // 2]
    return middle if routes.count(middle) * 2 > len(routes) else "other"


def vote_by_counter(routes):
    return next((r for r, votes in Counter(routes).items() if votes > len(routes) / 2), "other")


def refine_with_one_list(write, criticise, max_drafts):
    complaints = []
    while len(complaints) < max_drafts:
        draft = write(complaints)
        if (complaint := criticise(draft)) == "":
            return draft
        complaints.append(complaint)


def refine_by_keyword(write, criticise, max_drafts, so_far=()):
    if max_drafts == 0:
        return None
    draft = write(complaints=list(so_far))
    complaint = criticise(draft=draft)
    if not complaint:
        return draft
    return refine_by_keyword(write, criticise, max_drafts - 1, (*so_far, complaint))


class alert_in_whole_dollars(alert_with_if):
    @model_validator(mode="after")
    def in_order(self):
        if self.low >= self.high:
            raise ValueError(f"${self.low:.0f} should be below ${self.high:.0f}.")
        return self
