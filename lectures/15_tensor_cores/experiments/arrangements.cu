// one 4 x 8 matrix, and where four layouts keep each element
//
// A layout is a shape and a stride. Changing the order of a matrix, tiling it or broadcasting it
// changes those numbers, and not the code that uses them.
#include <cstdio>
#include <set>

#include "layout.hpp"

// Prints two layouts side by side, and returns how many different offsets the second has.
size_t show(const char* left_name, const Layout& left, const char* right_name,
            const Layout& right) {
  printf("%-35s%s\n", (left_name + left.name()).c_str(), (right_name + right.name()).c_str());
  std::set<int> offsets;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 8; ++column) printf("%3d", left(row, column));
    printf("%11s", "");
    for (int column = 0; column < 8; ++column)
      printf("%3d", *offsets.insert(right(row, column)).first);
    printf("\n");
  }
  return offsets.size();
}

int main() {
  const Layout row_major{{{4}, {8}}, {{8}, {1}}}, column_major{{{4}, {1}}, {{8}, {4}}};
  const Layout tiled{{{2, 2}, {4, 16}}, {{4, 2}, {1, 8}}}, broadcast{{{4}, {0}}, {{8}, {1}}};
  const size_t whole = show("row-major ", row_major, "2 x 4 tiles ", tiled);
  const size_t one_row = show("column-major ", column_major, "broadcast ", broadcast);
  return whole == 32 && one_row == 8 ? 0 : 1;
}
