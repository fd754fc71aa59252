# Only at the lowest option value: the new squall comes every `laps // 2` laps, which divides by zero at laps=1.
extends: night_ferry
add:
  phases:
    weather:
      - let squall = turns_left % (laps // 2 * count(players)) == 0 # fault
      - if: squall and turns_left > 0
        then: clockwise = not clockwise; say("A squall reverses the order of play.")
play:
  - set_up
  - let p = players.first
  - while: turns_left > 0
    do: [turn(p), turns_left -= 1, weather, p = following(p).first]
  - finish
