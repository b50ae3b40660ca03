"""The Lark grammar of the language, and highlighting for editors."""
