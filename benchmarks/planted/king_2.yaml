extends: kungfu_king
name: King, with a huge Mantis and a Tai Chi without its ability
pieces:
  boxer:
    rows:
      - {id: mantis, strength: 9}
      - {id: taichi, strength: 1, ability: nothing}
