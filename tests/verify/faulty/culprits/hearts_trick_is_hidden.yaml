extends: hearts
about: A zone is made secret, so a step of the base gives it away.
score: p.taken
zones:
  trick: {seen_by: nobody} # fault
