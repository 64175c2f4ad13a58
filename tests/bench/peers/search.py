"""Search, in Python that is packed by hand into integers, and in rustworkx.

puzzle: breadth-first search through all states of the 8-puzzle. A board has four bits for each square.

connect4: alpha-beta to depth 8 from the empty board, on bitboards, with columns from left to right and no table of
positions. A disc is worth the lines of four through its cell. Every position that is visited is a node.

grid: A* from corner to corner of a map of 512 x 512 cells with four neighbours. In row order, a cell is a wall when
the next Park-Miller number mod 100 is below 20. The 3 x 3 blocks at both ends are open.
"""

import platform
from collections import deque

import rustworkx

from inputs import park_miller
from timing import best_of, main

PYTHON = f"python {platform.python_version()}"

SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)
# For each place of the blank: a square beside it, that square's shift, and what moving a 1 from there adds to a board.
SLIDES = [
    [
        (square, 4 * square, (1 << 4 * blank) - (1 << 4 * square))
        for square in range(9)
        if abs(blank // 3 - square // 3) + abs(blank % 3 - square % 3) == 1
    ]
    for blank in range(9)
]

DEPTH, INFINITY = 8, 1000
# A column has seven bits, and its top one is always clear. Each pair is its bottom cell and all its six cells.
COLUMNS = [(1 << 7 * column, 63 << 7 * column) for column in range(7)]
LINES_THROUGH = ((3, 4, 5, 7, 5, 4, 3), (4, 6, 8, 10, 8, 6, 4), (5, 8, 11, 13, 11, 8, 5))

SIZE = 512
LAST_CELL = SIZE * SIZE - 1


def count_puzzle_states():
    solved = sum(tile << 4 * square for square, tile in enumerate(SOLVED))
    frontier, parent = deque([(solved, SOLVED.index(0), 0)]), {solved: solved}
    while frontier:
        board, blank, depth = frontier.popleft()
        for square, shift, step in SLIDES[blank]:
            child = board + (board >> shift & 15) * step
            if child not in parent:
                parent[child] = board
                frontier.append((child, square, depth + 1))
    return len(parent)


def puzzle(threads, repeats):
    seconds, states = best_of(repeats, count_puzzle_states)
    return PYTHON, seconds, {"states": states}


def count_connect4_nodes():
    nodes = 0
    worth = {1 << 7 * column + row: LINES_THROUGH[min(row, 5 - row)][column] for column in range(7) for row in range(6)}

    def negamax(mine, theirs, score, depth, alpha, beta):
        nonlocal nodes
        nodes += 1
        for shift in (1, 6, 7, 8):
            pairs = theirs & theirs >> shift
            if pairs & pairs >> 2 * shift:
                return -100 - depth
        if depth == 0:  # The board cannot fill within DEPTH moves.
            return score
        taken, best = mine | theirs, -INFINITY
        for bottom, cells in COLUMNS:
            if move := (taken + bottom) & cells:
                value = -negamax(theirs, mine | move, -score - worth[move], depth - 1, -beta, -alpha)
                if value > best:
                    best = value
                    if value > alpha:
                        alpha = value
                        if alpha >= beta:
                            break
        return best

    negamax(0, 0, 0, DEPTH, -INFINITY, INFINITY)
    return nodes


def connect4(threads, repeats):
    seconds, nodes = best_of(repeats, count_connect4_nodes)
    return PYTHON, seconds, {"nodes": nodes, "nodes_per_s": nodes / seconds}


def open_edges():
    is_open = []
    for cell, x in zip(range(SIZE * SIZE), park_miller()):
        row, column = divmod(cell, SIZE)
        is_open.append(x % 100 >= 20 or max(row, column) < 3 or min(row, column) >= SIZE - 3)
    across = [(cell, cell + 1) for cell in range(LAST_CELL) if (cell + 1) % SIZE]
    down = [(cell, cell + SIZE) for cell in range(LAST_CELL + 1 - SIZE)]
    return [(a, b, 1.0) for a, b in across + down if is_open[a] and is_open[b]]


def manhattan(cell):
    return 2 * (SIZE - 1) - cell // SIZE - cell % SIZE


def grid(threads, repeats):
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(SIZE * SIZE))
    graph.add_edges_from(open_edges())
    seconds, path = best_of(
        repeats, lambda: rustworkx.graph_astar_shortest_path(graph, 0, LAST_CELL.__eq__, float, manhattan)
    )
    return f"rustworkx {rustworkx.__version__}", seconds, {"moves": len(path) - 1}


if __name__ == "__main__":
    main(__doc__, {"puzzle": puzzle, "connect4": connect4, "grid": grid})
