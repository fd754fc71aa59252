extends: kungfu_king
name: King, with a Baji who gains 20 and a Tai Chi without its ability
pieces:
  boxer:
    rows:
      - {id: baji, ability_amount: 20}
      - {id: taichi, strength: 1, ability: nothing}
