# The count of bluffs is public, so it tells everyone whether a face-down card was what its player claimed.
extends: night_ferry
name: "Night Ferry: the boldest bluffer"
add:
  state:
    player.bluffs: 0 # fault
  triggers:
    - after: stands
      when: count(laid) == 1
      do: p.bluffs += 1 if laid.top != claim
  metrics:
    most_bluffs: max(p.bluffs for p in players)
