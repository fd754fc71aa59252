"""Operations on a position: moves, shuffles, copies of a piece, and `together`."""
