"""Amounts of money. Files and inputs give dollars, and the rules count whole cents."""

from typing import Annotated

from pydantic import AfterValidator, Field

MOST_DOLLARS = 1_000_000_000


def cents(amount: float) -> int:
    return round(amount * 100)


def dollars(amount: float) -> str:
    """Format an amount, such as $1,250.50."""
    return f"${amount:,.2f}"


def _whole_cents(amount: float) -> float:
    # A program's 0.1 + 0.2 is meant as 30 cents.
    if abs(amount * 100 - cents(amount)) > 1e-4 or (amount and not cents(amount)):
        raise ValueError("this has a fraction of a cent. Give at most two decimals, such as 2.50.")
    return amount


Money = Annotated[
    float, Field(strict=True, ge=0, le=MOST_DOLLARS, allow_inf_nan=False), AfterValidator(_whole_cents)
]
