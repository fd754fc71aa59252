# 這是活頁簿中的文字在遊戲其他語言裡的譯文。你在活頁簿裡改過的文字，在所有語言中都會照你輸入的顯示。這個檔案不需要修改。
extends: "market.yaml"
translations:
  en:
    水餃: Dumpling
    風箏: Kite
  zh-Hant:
    水餃: 水餃
    風箏: 風箏
