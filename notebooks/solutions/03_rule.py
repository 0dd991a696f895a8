def volatility_side(volatility):
    if volatility < 0.20:
        return "for"
    if volatility > 0.35:
        return "against"
    return "neutral"
