# In a last-turn scuffle of three cards a slip costs an extra footing, which takes a player with 1 left below 0.
extends: night_ferry
name: "Night Ferry: a rough landing"
add:
  triggers:
    - instead: slip
      when: turns_left == 1 and count(laid) >= 3
      do:
        - say: The ferry hits the jetty in mid-scuffle.
        - p.footing -= 1 # fault
        - slip(p)
