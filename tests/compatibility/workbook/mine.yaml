# yaml-language-server: $schema=./variant.schema.json
# 變體只需寫出與基礎遊戲不同的地方。
# 對這個檔案執行 `ruleengine rules`，可以看到修改後的完整規則。
extends: "mine.translations.yaml"
name: "mine"
about: {"en": "A variant of Night Market.", "zh-Hant": "夜市的變體。"}

# 表格內容在 mine.xlsx 裡。修改儲存格，或增刪一列，然後儲存即可。
pieces:
  card:
    from: mine.xlsx
    sheet: card
