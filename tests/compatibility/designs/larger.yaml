extends: market.yaml
designs:
  card:
    boxes:
      title: {font_size: 18}
remove:
  designs: {card: {boxes: [flavour]}}
