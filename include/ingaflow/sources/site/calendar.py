"""When a company's next tanshin is due, by its own fiscal year."""

from datetime import date, timedelta

from ingaflow.japanese.dates import month_end

DAILY_FOR = timedelta(days=55)  # the exchange expects 45 days, and wants an explanation past 50
OTHERWISE_EVERY = timedelta(days=7)


def last_quarter_end(fiscal_year_end: date, today: date) -> date:
    """The latest end of a fiscal quarter before today. Some companies close on the 20th."""
    closes_at_month_end = fiscal_year_end.day >= 28
    ends = []
    for month in range(today.month - 3, today.month + 1):
        if (month - fiscal_year_end.month) % 3 == 0:
            end = month_end(today.year, month)
            ends.append(end if closes_at_month_end else end.replace(day=fiscal_year_end.day))
    return max(end for end in ends if end < today)


def is_awaited(fiscal_year_end: date | None, last_tanshin_on: date | None, today: date) -> bool:
    """Whether the tanshin for the last quarter has yet to be collected."""
    return not (fiscal_year_end and last_tanshin_on and last_tanshin_on > last_quarter_end(fiscal_year_end, today))


def is_due(fiscal_year_end: date | None, last_tanshin_on: date | None, visited_on: date | None, today: date) -> bool:
    """Daily from a quarter's end until its tanshin is in; weekly for late filers and unknown fiscal years."""
    if not is_awaited(fiscal_year_end, last_tanshin_on, today):
        return False
    if fiscal_year_end and today - last_quarter_end(fiscal_year_end, today) <= DAILY_FOR:
        return True
    return visited_on is None or today - visited_on >= OTHERWISE_EVERY
