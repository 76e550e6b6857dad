// Arranging a board freely: a square takes the chosen pawn, and a wall place gains or loses a wall.

import { toast } from "./dom.js";
import { isSquare, other, wallInTheWay, whyNoRoom } from "./places.js";
import { t } from "./words.js";

export class Editor {
  constructor({ red, blue, walls }) {
    this.board = { red, blue, walls: { ...walls } };
    this.pawn = "blue";
  }

  get advice() {
    return t("Choose a pawn, and then its square. Choose a groove to add a wall, and a wall to remove it.");
  }

  get rings() {
    return this.board[this.pawn] ? [[this.board[this.pawn], "aim"]] : [];
  }

  pick(place) {
    const { board } = this;
    if (isSquare(place)) {
      const missing = ["red", "blue"].find((colour) => !board[colour]);
      if (place === board[other(this.pawn)]) this.pawn = other(this.pawn);
      else if (place !== board[this.pawn]) board[(this.pawn = missing ?? this.pawn)] = place;
      return;
    }
    const obstacle = wallInTheWay(place, board.walls);
    if (obstacle === place) delete board.walls[place];
    else if (obstacle) toast(whyNoRoom(place, obstacle));
    else board.walls[place] = "other";
  }
}
