# A boxer can be sent out again for 2 honour, and taken back for 1.
extends: kungfu_king
phases:
  retire(p):
    while: p.honour > 0
    do:
      ask: p
      prompt: Take a boxer back, or leave one on guard?
      answers:
        take_back:
          choose: {boxer: out(p)}
          do: go_home(boxer); p.honour -= 1
        leave:
          choose: {boxer: p.hand}
          do:
            - boxer.place = row.first; move(boxer, row.first.boxers[left])
            - p.honour += 2 # fault
        stop: break
