extends: kungfu_king
name: King, with a mighty Drunken and a boxer who does nothing
pieces:
  boxer:
    rows:
      - {id: drunken, ability: this.power += 20}
add:
  pieces:
    boxer:
      rows:
        - {id: novice, name: Novice, strength: 0}
