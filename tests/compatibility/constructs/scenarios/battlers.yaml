scenarios:
  A wolf that no rule has made yet can be placed:
    set: {A.pack: [wolf]}
    start: turn(A)
    script:
      - A: howl
      - expect: [B.damage == 2, A.pack.top.attack == 1]
