// The Gecode side of solvers.py. Usage: constraints sudoku PUZZLES, or constraints queens
// It prints Gecode's version, the seconds and the solutions.
#include <chrono>
#include <fstream>
#include <gecode/int.hh>
#include <gecode/search.hh>
#include <iostream>
#include <string>
#include <vector>

using namespace Gecode;

struct Model : Space {
  IntVarArray x;

  explicit Model(const std::string &puzzle) : x(*this, 81, 1, 9) {
    for (int i = 0; i < 81; i++)
      if (puzzle[i] != '.') rel(*this, x[i], IRT_EQ, puzzle[i] - '0');
    for (int unit = 0; unit < 9; unit++) {
      IntVarArgs row, column, box;
      for (int i = 0; i < 9; i++) {
        row << x[9 * unit + i];
        column << x[9 * i + unit];
        box << x[unit / 3 * 27 + unit % 3 * 3 + i / 3 * 9 + i % 3];
      }
      for (const IntVarArgs &cells : {row, column, box}) distinct(*this, cells, IPL_DOM);
    }
    branch(*this, x, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
  }

  explicit Model(int queens) : x(*this, queens, 0, queens - 1) {
    for (int slope : {-1, 0, 1}) distinct(*this, IntArgs::create(queens, 0, slope), x, IPL_VAL);
    branch(*this, x, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
  }

  Model(Model &other) : Space(other) { x.update(*this, other.x); }
  Space *copy() override { return new Model(*this); }
};

static long solutions;

static void solve(Model &&model, bool all) {
  Search::Options options;
  options.c_d = 1;  // Copying every node beats recomputing it, at these sizes.
  DFS<Model> search(&model, options);
  while (Model *solution = search.next()) {
    delete solution;
    solutions++;
    if (!all) break;
  }
}

int main(int argc, char **argv) {
  const bool queens = std::string(argv[1]) == "queens";
  std::ifstream file(argv[argc - 1]);
  std::vector<std::string> puzzles;
  for (std::string line; !queens && file >> line;) puzzles.push_back(line);

  const auto start = std::chrono::steady_clock::now();
  if (queens)
    solve(Model(12), true);
  else
    for (const std::string &puzzle : puzzles) solve(Model(puzzle), false);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  std::cout << GECODE_VERSION << ' ' << wall.count() << ' ' << solutions << '\n';
}
