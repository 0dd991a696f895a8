def each_order_alone(tickers, limit):
    def approve(call):
        shares = call.args.get("shares")
        known = call.name == "buy_shares" and call.args.get("ticker") in tickers
        return known and type(shares) is int and 0 < shares <= limit

    return approve


WRONG = {
    "06-known": [
        lambda reports, day: [r for r in reports if r["end"] <= day],
        lambda reports, day: [r for r in reports if r["published"] < day],
    ],
    "06-stuck": [
        lambda history: len(history) > 1 and history[-1] == history[-2],
        lambda history: len(set(history)) < len(history),
        lambda history: bool(history) and history[-1][0] in [call for call, _ in history[:-1]],
    ],
    "06-guard": [each_order_alone, lambda tickers, limit: lambda call: False],
}
