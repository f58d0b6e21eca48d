"""What a roster means for a voyage."""

from hub.roster.casting import Casting

CASTING = Casting(belongings="items", too_few="two passengers")
