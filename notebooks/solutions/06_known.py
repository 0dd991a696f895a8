def known_on(reports, day):
    return [report for report in reports if report["published"] <= day]
