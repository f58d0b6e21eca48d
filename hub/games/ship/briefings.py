"""What a passenger is told, on the ticket and on the phone."""

from props.briefings import Briefing

PASSENGER = Briefing(
    "Passenger",
    "You are in play while you wear your badge. Take it off to step out.",
    (
        "Your stickers show your health: green while unhurt, orange while awake. The number is secret.",
        "Keep each item's card in the envelope for where it is. Wear those that must be shown.",
        "Fights are settled with dice, never with hands, and never in quiet hours.",
        "At 0 hit points you are unconscious: see a game master.",
        "Central holds the safe. Whoever carries a receipt can claim what was left.",
    ),
)
