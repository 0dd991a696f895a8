def known_by_not_after(reports, day):
    return [report for report in reports if not report["published"] > day]


def known_by_days(reports, day):
    return list(filter(lambda report: (day - report["published"]).days >= 0, reports))


def stuck_by_counting(history):
    return len(history) > 0 and history.count(history[-1]) > 1


def stuck_by_loop(history):
    for call, result in history[:-1]:
        if call != history[-1][0]:
            continue
        if result == history[-1][1]:
            return True
    return False


def stuck_by_set(history):
    return bool(history) and history[-1] in set(history[:-1])


def guard_with_isinstance(tickers, limit):
    def guard(call):
        nonlocal limit
        shares = call.args.get("shares")
        if call.name != "buy_shares" or call.args.get("ticker") not in tickers:
            return False
        if not isinstance(shares, int) or shares <= 0 or shares > limit:
            return False
        limit -= shares
        return True

    return guard


def guard_with_match(tickers, limit):
    orders = []

    def guard(call):
        match call.name, call.args:
            case "buy_shares", {"ticker": str(ticker), "shares": shares} if type(shares) is int:
                if ticker in set(tickers) and 0 < shares <= limit - sum(orders):
                    orders.append(shares)
                    return True
        return False

    return guard


def stuck_by_popping(history):
    return history != [] and history.pop() in history
