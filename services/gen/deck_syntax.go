// Code generated from core/problem/input/syntax.hpp. DO NOT EDIT.

package gen

const DeckSyntax = `{
  "line": [
    "((\ufeff)?[ \t\f\u000b]*)",
    "(([^=#!\r\n]*[^=#!\r\n \t\f\u000b])([ \t\f\u000b]*=))?",
    "(([ \t\f\u000b]*)(([^#!\r\n \t\f\u000b][^#!\r\n]*)?[^,#!\r\n \t\f\u000b]))?",
    "([, \t\f\u000b]*)",
    "([#!][^\r\n]*)?",
    "(\r\n|\r|\n)?"
  ],
  "groups": {
    "indent": 1, "key": 4, "equals": 5, "gap": 7, "value": 8, "trailer": 10, "comment": 11,
    "ending": 12
  },
  "number": "^([+-]?([0-9]+\\.[0-9]*|\\.?[0-9]+))([eEdD]([+-]?[0-9]+))?$"
}`
