"""Plain text: sentences, words and dates, in English and German."""
