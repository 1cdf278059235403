#pragma once

namespace larmor {

// The syntax of input.cgyro, stated once. The solver reads a deck with these patterns, and
// scripts/generate hands them to the service and the dashboard. So they keep to what POSIX, RE2 and
// JavaScript share, and `line` can divide a text in only one way, with little backtracking.
//
// The pieces of `line`, joined, match one line of any text. They are, in turn:
//   a byte-order mark and blanks;
//   a key, whose ASCII letters may have either case, and the equals sign;
//   a value, which on a line with no key is a mistake;
//   blanks, and the commas that a Fortran namelist leaves behind;
//   a comment;
//   the line's ending.
// `groups` says which parenthesis holds what. In `number`, the first holds the digits and the
// fourth the exponent.
inline constexpr char deck_syntax[] = R"json(
{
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
}
)json";

}  // namespace larmor
