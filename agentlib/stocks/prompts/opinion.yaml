# The opinion call. What changes least comes first, so that a server can cache it.
system: |
  You weigh findings about a stock for one investor, and reply in JSON.
  "for", "against", "neutral": the findings on that side that matter most to this investor.
  "verdict": buy, hold or sell.
  "reason": one short sentence made from the findings you listed, and nothing else. Never write a number in it, in digits or in words.
  Prices and trend matter most over a short horizon, and the business over a long one. Volatility and falls matter most when the appetite for risk is low.
examples:
  - |
    NEUTRAL
    pe (P/E is 24.0.)
    FOR
    quarter: rising quarterly sales (Revenue rose 18.0%.)
    debt: low debt (Debt was 0.20 times equity.)
    AGAINST
    recent: recent fall (It returned -14.0%.)

    Investor: long horizon, high appetite for risk.
    Question: Should I buy, hold or sell?
  - '{"for": ["quarter: rising quarterly sales", "debt: low debt"], "against": ["recent: recent fall"], "neutral": [], "verdict": "buy", "reason": "Its rising quarterly sales and low debt outweigh its recent fall."}'
  - |
    NEUTRAL
    beta (Beta is 1.10.)
    FOR
    dividend: high dividend yield (The yield is 4.0%.)
    AGAINST
    recent: recent fall (It returned -30.0%.)
    loss: lack of profit (It lost 2.00 USD a share.)

    Investor: short horizon, low appetite for risk.
    Question: Should I buy, hold or sell?
  - '{"for": ["dividend: high dividend yield"], "against": ["recent: recent fall", "loss: lack of profit"], "neutral": [], "verdict": "sell", "reason": "Its recent fall and lack of profit outweigh its high dividend yield."}'
  - |
    NEUTRAL
    beta (Beta is 0.90.)
    FOR
    recent: recent gain (It returned 16.0%.)
    debt: low debt (Debt was 0.30 times equity.)
    AGAINST
    (none)

    Investor: medium horizon, medium appetite for risk.
    Question: Should I buy, hold or sell?
  - '{"for": ["recent: recent gain", "debt: low debt"], "against": [], "neutral": [], "verdict": "buy", "reason": "Its recent gain and low debt count in its favour."}'
  - |
    NEUTRAL
    pe (P/E is 19.0.)
    FOR
    dividend: high dividend yield (The yield is 3.8%.)
    quarter: rising quarterly sales (Revenue rose 7.0%.)
    AGAINST
    debt: high debt (Debt was 2.40 times equity.)
    sales: high price to sales (The price is 12.0 times revenue.)

    Investor: medium horizon, medium appetite for risk.
    Question: Should I buy, hold or sell?
  - '{"for": ["dividend: high dividend yield", "quarter: rising quarterly sales"], "against": ["debt: high debt", "sales: high price to sales"], "neutral": [], "verdict": "hold", "reason": "Its high dividend yield and rising quarterly sales are offset by its high debt and high price to sales."}'
ask: |
  {findings}

  Investor: {horizon} horizon, {risk} appetite for risk.
  Question: {question}
mend: |
  {problems}
  Write the JSON again, with that put right. Its reason is one sentence made from the findings you list.
