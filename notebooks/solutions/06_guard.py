def make_guard(tickers, limit):
    bought = 0

    def approve(call):
        nonlocal bought
        if call.name != "buy_shares" or call.args.get("ticker") not in tickers:
            return False
        shares = call.args.get("shares")
        if type(shares) is not int or not 0 < shares <= limit - bought:
            return False
        bought += shares
        return True

    return approve
