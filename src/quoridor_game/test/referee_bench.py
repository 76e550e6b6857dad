"""A referee with a table that the test arranges by hand."""

from dataclasses import replace

from quoridor_core import Board, Game, Square, parse_move, parse_square, parse_wall
from quoridor_game import commands, events
from quoridor_game.referee import Referee

FULL = frozenset(range(10))
START = replace(Board.of_game(Game()), red_rack=FULL, blue_rack=FULL)


class Bench:
    def __init__(self, original=False, board=START, **settings):
        self.original, self.settings, self.board = original, settings, board
        self.now_s, self.journal, self.commands = 100.0, [], []
        self.restart()

    def restart(self, state="idle"):
        self.referee = Referee()
        self.give(events.Started(self.settings, list(self.journal)))
        self.machine(state)
        self.look()

    def give(self, event):
        done = self.referee.handle(event, self.now_s)
        self.journal += [command.entry for command in done if isinstance(command, commands.Note)]
        self.commands += done
        return done

    def machine(self, state="idle", armed=False, **more):
        armed = armed if self.original else state == "idle"
        return self.give(events.MachineReported(state, self.original, armed, **more))

    def look(self, for_s=0.1, status="ok", still=True, hazard=None, **more):
        if hazard:
            more |= {"clear": False, "reason": hazard.value, "code": hazard.code}
        for _ in range(round(for_s / 0.1)):
            self.now_s += 0.1
            self.give(events.Observed(self.now_s, status, still, self.board, **more))

    def wait(self, for_s):
        self.now_s += for_s
        self.give(events.Tick())

    def press(self):
        self.give(events.Pressed(self.now_s))
        self.machine(armed=True)

    def ask(self, service, argument="", **more):
        return self.take(commands.Reply, self.give(events.Requested(service, argument, **more)))[0]

    def put(self, red=..., blue=..., add=(), remove=(), colour="blue", **racks):
        pawns = {
            name: square and parse_square(square)
            for name, square in (("red", red), ("blue", blue))
            if square is not ...
        }
        walls = {w: c for w, c in self.board.walls.items() if str(w) not in remove}
        walls |= {parse_wall(wall): colour for wall in add}
        self.board = replace(self.board, walls=walls, **pawns, **racks)

    def person_plays(self, move):
        mover = self.view.position.to_move.value
        if isinstance(parse_move(move), Square):
            self.put(**{mover: move})
        else:
            self.put(add=[move], colour=mover)
        self.press()
        self.look()

    def solver_says(self, move):
        self.give(events.Planned(str(self.view.position), move, 0.75))

    def gantry_runs(self, can_tidy=False, **change):
        self.machine("moving")
        self.look(1.0, "obstructed", still=False)
        self.put(**change)
        self.machine("idle", can_tidy=can_tidy)
        self.give(events.CarryEnded())
        self.look()

    def play(self, *moves):
        for move in moves:
            if self.view.position.to_move == "blue" or self.view.red == "person":
                self.person_plays(move)
            else:
                self.solver_says(move)
                self.gantry_runs(**({"red": move} if len(move) == 2 else {"add": [move]}))
        assert self.moves[-len(moves) :] == list(moves)
        self.commands.clear()

    def take(self, kind, among=None):
        return [c for c in (self.commands if among is None else among) if isinstance(c, kind)]

    @property
    def view(self):
        return self.referee.view()

    @property
    def says(self):
        return self.view.prompt.instruction

    @property
    def tells_the_operator(self):
        return f"{self.says} {self.view.prompt.detail}".strip()

    @property
    def moves(self):
        return [str(move) for move in self.view.moves]

    @property
    def carries(self):
        return [f"{carry.source} {carry.target}" for carry in self.take(commands.Carry)]
